#include "cli/checkpoints.hpp"

#include "kadapt/core/errors.hpp"
#include "kadapt/core/settings.hpp"

namespace kadapt::cli {

Checkpoints::Checkpoints(const std::string& interval) {
  if (interval.empty()) return;
  const bool timed = interval.ends_with('s');
  const double amount =
      parse_number(interval.substr(0, interval.size() - (timed ? 1 : 0))).value_or(0);
  if (!(amount > 0 && amount < 1e18) || (!timed && amount != std::floor(amount))) {
    throw UsageError("--checkpoint takes a number of rows, as 10000, or of seconds, as 60s; not '" +
                     interval + "'");
  }
  if (timed) {
    seconds_ = amount;
  } else {
    rows_ = Index(amount);
  }
}

Index Checkpoints::rows_left(Index rows) const { return rows_ - rows % rows_; }

bool Checkpoints::due(Index rows) {
  if (rows % rows_ != 0 && since_last_.seconds() < seconds_) return false;
  since_last_ = {};
  return true;
}

}  // namespace kadapt::cli
