#pragma once

#include "cli/terminal.hpp"

namespace kadapt::cli {

/// When a running model is saved: every so many rows ("10000") or seconds ("60s"), or never ("").
class Checkpoints {
 public:
  explicit Checkpoints(const std::string& interval);

  /// How many more rows may be read before one can be due.
  Index rows_left(Index rows) const;
  bool due(Index rows);

 private:
  Index rows_ = std::numeric_limits<Index>::max();
  double seconds_ = kInfinity;
  Stopwatch since_last_;
};

}  // namespace kadapt::cli
