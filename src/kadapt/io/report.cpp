#include "kadapt/io/report.hpp"

#include <fmt/core.h>

#include "kadapt/io/atomic_file.hpp"

namespace kadapt {
namespace {

constexpr std::string_view kStyle = R"(
body { font: 15px/1.45 system-ui, sans-serif; color: #1d2430; background: #fff; max-width: 1180px; margin: 0 auto; padding: 12px 20px; }
h1 { font-size: 22px; overflow-wrap: anywhere; }
h2 { font-size: 15px; margin: 0 0 4px; }
main { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(460px, 100%), 1fr)); gap: 18px 28px; }
section { max-width: 720px; }
section.wide { grid-column: 1 / -1; max-width: none; overflow-x: auto; }
th, td { text-align: left; vertical-align: top; padding: 1px 18px 1px 0; }
th { color: #5a6472; font-weight: 500; white-space: nowrap; }
td { overflow-wrap: anywhere; }
text { font-size: 11.5px; fill: #47505d; }
.grid { stroke: #e4e7ec; }
.data { color: #8b95a3; } .model { color: #0b66c3; } .baseline { color: #d9730d; }
.line { fill: none; stroke: currentColor; stroke-width: 1.4; stroke-linejoin: round; }
.line.data { stroke-width: 2.6; opacity: .7; }
.points { stroke: currentColor; stroke-width: 7; stroke-linecap: round; }
.points.dense { stroke-width: 3; opacity: .7; }
.band { fill: currentColor; opacity: .3; }
)";

}  // namespace

Report::Report(const std::string& title)
    : html_(fmt::format("<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">"
                        "<meta name=\"viewport\" content=\"width=device-width\">\n"
                        "<title>{0}</title><style>{1}</style>\n<h1>{0}</h1>\n<main>\n",
                        escape_html(title), kStyle)) {}

void Report::add_figure(const std::string& title, const std::string& markup) {
  html_ += fmt::format("<section><h2>{}</h2>{}</section>\n", escape_html(title), markup);
}

void Report::add_table(const std::string& title, const Cells& cells, bool header) {
  html_ += fmt::format("<section class=\"wide\"><h2>{}</h2><table>\n", escape_html(title));
  for (std::size_t i = 0; i < cells.size(); ++i) {
    html_ += "<tr>";
    for (std::size_t j = 0; j < cells[i].size(); ++j) {
      html_ += fmt::format("<{0}>{1}</{0}>", (header ? i : j) == 0 ? "th" : "td",
                           escape_html(cells[i][j]));
    }
    html_ += "</tr>\n";
  }
  html_ += "</table></section>\n";
}

void Report::write(const std::string& path) const {
  AtomicFile file(path);
  file.write(html_ + "</main></html>\n");
  file.commit();
}

}  // namespace kadapt
