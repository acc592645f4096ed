#include "cli/terminal.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "kadapt/io/atomic_file.hpp"

namespace kadapt::cli {
namespace {

constexpr const char* kWipe = "\r\033[K";

std::size_t printed_width(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

void print(std::string_view text) { AtomicFile("-").write(text); }

void note(std::string_view text) {
  std::fputs(fmt::format("{}kadapt: {}\n", isatty(STDERR_FILENO) != 0 ? kWipe : "", text).c_str(),
             stderr);
}

std::string tabulate(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t j = 0; j + 1 < row.size(); ++j)
      widths[j] = std::max(widths[j], printed_width(row[j]));
  }
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t j = 0; j < row.size(); ++j) {
      text += row[j];
      if (j + 1 < row.size()) text.append(widths[j] - printed_width(row[j]) + 2, ' ');
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string abbreviated(double number) {
  if (number >= 999'500) return fmt::format("{:.3g}M", number / 1e6);
  return number >= 999.5 ? fmt::format("{:.3g}k", number / 1e3) : fmt::format("{:.3g}", number);
}

std::string in_decibels(double level) {
  return std::isnan(level) ? "n/a" : fmt::format("{:.1f} dB", level);
}

Progress::Progress(bool wanted) : enabled_(wanted && isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
  if (shown_at_ > 0) std::fputs(kWipe, stderr);
}

void Progress::show(Index done, std::string_view unit, std::optional<double> share) {
  constexpr double kInterval = 0.2;
  if (!enabled_ || clock_.seconds() < shown_at_ + kInterval) return;
  shown_at_ = clock_.seconds();
  const std::string percent = share ? fmt::format("{:3.0f}%  ", 100 * *share) : "";
  std::fputs(fmt::format("{}{}{} {}, {} a second", kWipe, percent, done, unit,
                         abbreviated(double(done) / shown_at_))
                 .c_str(),
             stderr);
}

}  // namespace kadapt::cli
