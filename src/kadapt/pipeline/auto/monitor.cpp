#include "kadapt/pipeline/auto/monitor.hpp"

namespace kadapt::search {
namespace {

constexpr Index kUsualRows = 512;
constexpr Index kRecentRows = 16;
constexpr Index kSettlingRows = 24;
/// An error counts as evidence above this multiple of the usual, and at most `kMostPerRow`, so that
/// a short burst raises no alarm.
constexpr double kTolerated = 2.5;
constexpr double kMostPerRow = 1;
/// A signal this much fainter than usual is at a new level, and is judged by that.
constexpr double kFainter = 1e-3;

}  // namespace

// A cumulative sum of excess errors, which returns to 0 while all is well.
void Monitor::observe(Index row, double error, double step) {
  ++rows_;
  recent_step_ += (step - recent_step_) * (1.0 / kRecentRows);
  if (rows_ > kSettlingRows) {
    // Errors may grow with a louder signal, unless the model never explained it.
    const bool louder = recent_step_ > usual_step_ && is_useful();
    const double share =
        louder || recent_step_ < kFainter * usual_step_ ? recent_step_ / usual_step_ : 1;
    const double tolerated = kTolerated * usual_error_ * share;
    if (evidence_ == 0) onset_ = row;
    const double excess =
        error > tolerated * (1 + kMostPerRow) ? kMostPerRow : ratio(error, tolerated) - 1;
    evidence_ = std::clamp(evidence_ + (excess > 0 ? excess : excess / 2), 0.0, 4 * kAlarm);
    // What is usual rises slowly, so that it does not take in the trouble before that is noticed.
    if (usual_error_ > 0) error = std::min(error, 10 * usual_error_);
  }
  const double rate = 1 / double(std::min(rows_, kUsualRows));
  usual_error_ += (error - usual_error_) * rate;
  usual_step_ += (step - usual_step_) * rate;
}

void Monitor::state(Archive& archive) {
  archive("monitored rows", rows_);
  archive("usual error", usual_error_);
  archive("recent step", recent_step_);
  archive("usual step", usual_step_);
  archive("evidence", evidence_);
  archive("onset", onset_);
}

}  // namespace kadapt::search
