#include "cli/reports.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

namespace kadapt::cli {
namespace {

using Role = Series::Role;

Chart signal_chart(const Trace& trace, const std::string& label) {
  Series target{"target", Role::data};
  Series prediction{"prediction"};
  for (const Trace::Point& point : trace.latest()) {
    target.add(double(point.row), point.target);
    prediction.add(double(point.row), point.prediction);
  }
  return {"Signal and prediction, the last rows", "row", label, {target, prediction}};
}

Chart learning_curve(const Trace& trace, const Summary& summary) {
  Series linear{"linear filter", Role::baseline};
  Series model{summary.model.automatic ? "auto" : summary.model.recipe.filter};
  const auto& bins = trace.bins();
  const double variance = summary.score.target_variance() > 0 ? summary.score.target_variance() : 1;
  // Each point is a mean over enough rows to be steady.
  const Index rows_per_point = std::min<Index>(summary.score.rows() / 20, 100);
  Trace::Bin sum;
  for (const Trace::Bin& bin : bins) {
    sum = {bin.end, sum.scored + bin.scored, sum.error + bin.error,
           sum.linear_error + bin.linear_error};
    if (sum.scored <= rows_per_point) continue;
    const auto level = [&](double error) {
      return error > 0 ? decibels(error / double(sum.scored) / variance) : kNaN;
    };
    model.add(double(sum.end), level(sum.error));
    linear.add(double(sum.end), level(sum.linear_error));
    sum = {};
  }
  return {"Learning curve", "row", "NMSE, dB", {linear, model}};
}

Chart size_chart(const Trace& trace) {
  Series size{""};
  size.add(0, 0);
  for (const Trace::Bin& bin : trace.bins()) size.add(double(bin.end), double(bin.size));
  return {"Dictionary size", "row", "centres, or weights if linear", {size}};
}

Chart spectrum_chart(const Trace& trace, bool complex, std::optional<double> rate) {
  constexpr Index kLength = Trace::kSegment;
  const auto curve = [&](Series series, const std::vector<double>& power) {
    for (Index k = complex ? -kLength / 2 : 1; k < kLength / 2 && !power.empty(); ++k) {
      const double level = power[(k + kLength) % kLength];
      series.add(rate.value_or(1) * double(k) / kLength,
                 level > 0 && k != 0 ? decibels(level) : kNaN);
    }
    return series;
  };
  return {trace.error_spectrum().empty() ? "Residual spectrum (too few rows)" : "Residual spectrum",
          rate ? "Hz" : "cycles per row",
          "power, dB",
          {curve({"target", Role::data}, trace.target_spectrum()),
           curve({"residual"}, trace.error_spectrum())}};
}

}  // namespace

std::string report_title(const std::vector<std::string>& paths) {
  std::string title = "kadapt:";
  for (const std::string& path : paths) {
    title +=
        ' ' + (path == "-" ? "standard input" : std::filesystem::path(path).filename().string());
  }
  return title;
}

void write_run_report(const std::string& path, const std::vector<std::string>& data,
                      const Stream& stream, const Summary& summary, const Trace& trace) {
  const Selection& columns = stream.selection();
  const std::string target = columns.target ? columns.target->name : "prediction";
  Report report(report_title(data));
  Report::Cells lines = summary.lines();
  std::erase_if(lines, [](const auto& line) { return line[0] == "flags"; });
  report.add_table("Summary", lines);
  report.add(signal_chart(trace, stream.complex() ? target + ", real part" : target));
  if (columns.target) report.add(learning_curve(trace, summary));
  report.add(size_chart(trace));
  if (columns.target)
    report.add(spectrum_chart(trace, stream.complex(), stream.table().layout().rate));

  Report::Cells settings{{"target", target},
                         {"inputs", fmt::format("{}", fmt::join(columns.input_names(), ", "))},
                         {"flags", summary.model.recipe.flags()}};
  for (const auto& [key, value] : summary.model.parameters) settings.push_back({key, value.text()});
  report.add_table("Settings", settings);
  report.write(path);
}

}  // namespace kadapt::cli
