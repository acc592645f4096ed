#pragma once

#include "kadapt/io/chart.hpp"

namespace kadapt {

/// One HTML page that needs no other file, no network and no script.
class Report {
 public:
  using Cells = std::vector<std::vector<std::string>>;

  explicit Report(const std::string& title);

  void add(const Chart& chart) { add_figure(chart.title, chart.svg()); }
  /// `markup` is taken as it is.
  void add_figure(const std::string& title, const std::string& markup);
  /// With `header`, the first row names the columns; otherwise the first column names the rows.
  void add_table(const std::string& title, const Cells& cells, bool header = false);

  void write(const std::string& path) const;

 private:
  std::string html_;
};

}  // namespace kadapt
