#include "kadapt/io/chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace kadapt {
namespace {

constexpr double kWidth = 560;
constexpr double kHeight = 300;
constexpr double kLeft = 66;
constexpr double kRight = kWidth - 18;
constexpr double kTop = 28;
constexpr double kBottom = kHeight - 42;
constexpr double kLetterWidth = 6.2;
constexpr std::array kRoles{"data", "model", "baseline"};

class Axis {
 public:
  Axis(double start, double end, bool log) : start_(start), end_(end), log_(log) {}

  void include(const std::vector<double>& values) {
    for (const double value : values) {
      if (!std::isfinite(warp(value))) continue;
      low_ = std::min(low_, warp(value));
      high_ = std::max(high_, warp(value));
    }
  }

  void pad(double share) {
    if (low_ > high_) low_ = high_ = 0;
    const double least = std::max(std::abs(low_) * 1e-12, 1e-300);
    const double margin =
        high_ - low_ > least ? share * (high_ - low_) : std::max(std::abs(low_) / 10, 1.0);
    low_ -= margin;
    high_ += margin;
  }

  double pixel(double value) const {
    return start_ + (warp(value) - low_) / (high_ - low_) * (end_ - start_);
  }

  /// Round values, with their labels.
  std::vector<std::pair<double, std::string>> ticks() const {
    const double decade = std::pow(10, std::floor(std::log10((high_ - low_) / 6)));
    double step = 10 * decade;
    for (const double multiple : {5, 2, 1}) {
      if ((high_ - low_) / (multiple * decade) <= 7) step = multiple * decade;
    }
    if (log_) step = std::ceil(step);
    const double largest = std::max(std::abs(low_), std::abs(high_));
    const int digits = std::clamp(int(std::log10(largest / step)) + 2, 6, 15);
    std::vector<std::pair<double, std::string>> all;
    for (int i = 0; i < 10; ++i) {
      const double position = (std::ceil(low_ / step) + i) * step;
      if (position > high_) break;
      const double value = log_ ? std::pow(10, position) : position + 0.0;
      const double size = log_ ? value : step;
      const double unit = size >= 2e5 && largest < 1e10   ? 1e6
                          : size >= 1e3 && largest < 1e10 ? 1e3
                                                          : 1;
      const char* suffix = value == 0 || unit == 1 ? "" : unit == 1e3 ? "k" : "M";
      all.emplace_back(value, fmt::format("{:.{}g}{}", value / unit, digits, suffix));
    }
    return all;
  }

 private:
  double warp(double value) const { return log_ ? std::log10(value) : value; }

  double start_;
  double end_;
  bool log_;
  double low_ = kInfinity;
  double high_ = -kInfinity;
};

std::string text_at(double x, double y, std::string_view anchor, std::string_view text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor,
                     escape_html(text));
}

std::string path_of(const Series& series, const Axis& across, const Axis& up) {
  std::string path;
  bool drawing = false;
  const auto visit = [&](double x, double y) {
    const bool finite = std::isfinite(across.pixel(x)) && std::isfinite(y);
    if (finite)
      path += fmt::format("{}{:.1f} {:.1f}", drawing ? 'L' : 'M', across.pixel(x), up.pixel(y));
    if (finite && series.style == Series::Style::points) path += "h0";
    drawing = series.style == Series::Style::band ? drawing || finite
                                                  : finite && series.style == Series::Style::line;
  };
  for (std::size_t i = 0; i < series.x.size(); ++i) visit(series.x[i], series.y[i]);
  for (std::size_t i = series.y2.size(); i-- > 0;) visit(series.x[i], series.y2[i]);
  return path;
}

/// Labels beside their points, in order, leaving out any that would cover another.
std::string labels_of(const Series& series, const Axis& across, const Axis& up,
                      std::vector<std::array<double, 3>>& boxes) {
  std::string text;
  for (std::size_t i = 0; i < series.labels.size(); ++i) {
    const double width = kLetterWidth * double(series.labels[i].size());
    const double x = across.pixel(series.x[i]);
    const double left = x + 6 + width > kWidth ? x - 6 - width : x + 6;
    const double y = up.pixel(series.y[i]) + 4;
    const bool covers = std::ranges::any_of(boxes, [&](const auto& box) {
      return left < box[1] && left + width > box[0] && std::abs(y - box[2]) < 11;
    });
    if (covers || !std::isfinite(left + y)) continue;
    boxes.push_back({left, left + width, y});
    text += text_at(left, y, "start", series.labels[i]);
  }
  return text;
}

}  // namespace

std::string Chart::svg() const {
  Axis across(kLeft, kRight, log_x);
  Axis up(kBottom, kTop, false);
  for (const Series& s : series) {
    across.include(s.x);
    up.include(s.y);
    up.include(s.y2);
  }
  across.pad(log_x ? 0.06 : 0.005);
  up.pad(0.05);

  std::string out = fmt::format(R"(<svg viewBox="0 0 {} {}" role="img" aria-label="{}">)", kWidth,
                                kHeight, escape_html(title));
  for (const auto& [value, label] : across.ticks()) {
    out += fmt::format(R"(<path class="grid" d="M{:.1f} {}V{}"/>)", across.pixel(value), kTop,
                       kBottom);
    out += text_at(across.pixel(value), kBottom + 16, "middle", label);
  }
  for (const auto& [value, label] : up.ticks()) {
    out += fmt::format(R"(<path class="grid" d="M{} {:.1f}H{}"/>)", kLeft, up.pixel(value), kRight);
    out += text_at(kLeft - 6, up.pixel(value) + 4, "end", label);
  }
  out += text_at((kLeft + kRight) / 2, kHeight - 6, "middle", x_label);
  out += "<g transform=\"rotate(-90)\">" + text_at(-(kTop + kBottom) / 2, 12, "middle", y_label) +
         "</g>";

  double legend = kLeft;
  for (const Series& s : series) {
    constexpr std::array kStyles{"line", "points", "band"};
    const std::string classes = fmt::format("{} {}", kRoles[int(s.role)], kStyles[int(s.style)]);
    const bool dense = std::ranges::count_if(s.x, [](double x) { return std::isfinite(x); }) > 100;
    out += fmt::format(R"(<path class="{}{}" d="{}"/>)", classes, dense ? " dense" : "",
                       path_of(s, across, up));
    if (s.name.empty()) continue;
    const char* mark = s.style == Series::Style::line   ? "h16"
                       : s.style == Series::Style::band ? "m0-4h16v8h-16"
                                                        : "m10 0h0";
    out += fmt::format(R"(<path class="{}" d="M{:.1f} 12{}"/>)", classes, legend, mark) +
           text_at(legend + 21, 16, "start", s.name);
    legend += 40 + kLetterWidth * double(s.name.size());
  }
  std::vector<std::array<double, 3>> boxes;
  for (const Series& s : series) out += labels_of(s, across, up, boxes);
  return out + "</svg>";
}

std::string escape_html(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    const bool special = std::string_view("&<>\"'").find(letter) != std::string_view::npos;
    escaped += special ? fmt::format("&#{};", int(letter)) : std::string(1, letter);
  }
  return escaped;
}

}  // namespace kadapt
