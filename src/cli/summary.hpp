#pragma once

#include "cli/json.hpp"
#include "cli/terminal.hpp"
#include "kadapt/pipeline/score.hpp"

namespace kadapt::cli {

/// How one model did on a stream.
struct Summary {
  Description model;
  Score score;
  double seconds = 0;
  bool has_targets = true;
  /// The values after the last row, complex ones as interleaved parts.
  std::vector<double> forecast{};

  /// Labels and values, for the terminal and the report.
  std::vector<std::vector<std::string>> lines() const;
  Json json() const;
};

}  // namespace kadapt::cli
