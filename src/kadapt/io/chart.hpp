#pragma once

#include <string>
#include <vector>

#include "kadapt/core/types.hpp"

namespace kadapt {

struct Series {
  enum class Style { line, points, band };
  enum class Role { data, model, baseline };

  std::string name;
  Role role = Role::model;
  Style style = Style::line;
  /// A NaN leaves a gap.
  std::vector<double> x{};
  std::vector<double> y{};
  /// The other edge of a band.
  std::vector<double> y2{};
  /// For points, beside each.
  std::vector<std::string> labels{};

  void add(double at, double value) {
    x.push_back(at);
    y.push_back(value);
  }
};

struct Chart {
  std::string title;
  std::string x_label;
  std::string y_label;
  std::vector<Series> series{};
  bool log_x = false;

  /// An SVG element, styled by the page's classes.
  std::string svg() const;
};

/// Text that shows as itself in HTML or SVG.
std::string escape_html(std::string_view text);

}  // namespace kadapt
