#pragma once

#include "kadapt/core/archive.hpp"

namespace kadapt::search {

/// Notices when a model's errors have become much larger than usual, in themselves or beside the
/// target: the sign that the system has changed.
class Monitor {
 public:
  /// For each row in turn. `step` is the squared change in the target since the row before.
  void observe(Index row, double error, double step);

  bool alarmed() const { return evidence_ > kAlarm; }
  /// Whether the model usually does clearly better than repeating the last target would.
  bool is_useful() const { return usual_error_ < 0.2 * usual_step_; }
  /// The row at which the trouble began.
  Index onset() const { return onset_; }
  /// Starts gathering evidence afresh.
  void dismiss() { evidence_ = 0; }

  void state(Archive& archive);

 private:
  static constexpr double kAlarm = 12;

  Index rows_ = 0;
  double usual_error_ = 0;
  double recent_step_ = 0;
  double usual_step_ = 0;
  double evidence_ = 0;
  Index onset_ = 0;
};

}  // namespace kadapt::search
