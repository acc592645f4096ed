#include "kadapt/pipeline/score.hpp"

namespace kadapt {

double decibels(double power) {
  return 10 * std::log10(std::max(power, std::numeric_limits<double>::min()));
}

void Score::add(const Chunk& chunk, const Answers& answers) {
  const bool has_targets = !chunk.targets.empty();
  for (Index i = 0; i < chunk.size(); ++i) {
    const auto target = has_targets ? value_at(chunk.targets, i, parts_) : 0.0;
    const auto prediction = value_at(answers.prediction, i, parts_);
    if (answers.whole[i] == 0) {
      ++(is_finite(target - prediction) ? near_missing_ : missing_);
    } else if (has_targets && rows_ + i >= skip_) {
      if (scored_++ == 0) origin_ = target;
      error_ += squared(target - prediction);
      linear_error_ += squared(target - value_at(answers.linear, i, parts_));
      sum_ += target - origin_;
      squares_ += squared(target - origin_);
    }
  }
  rows_ += chunk.size();
}

double Score::spread() const { return squares_ - squared(sum_) / double(scored_); }

double Score::normalised_db(double error) const {
  return spread() > 0 ? decibels(error / spread()) : kNaN;
}

}  // namespace kadapt
