#include "kadapt/pipeline/feed.hpp"

#include "kadapt/catalogue/guard.hpp"

namespace kadapt {
namespace {

std::vector<Taps> all_taps(const Recipe& recipe) {
  std::vector<Taps> taps = recipe.lags.taps();
  if (recipe.kernel_lags.given())
    std::ranges::copy(recipe.kernel_lags.taps(), std::back_inserter(taps));
  return taps;
}

}  // namespace

template <Scalar T>
Feed<T>::Feed(const Recipe& recipe, Index inputs)
    : inputs_(inputs),
      has_target_lags_(!recipe.lags.target->empty() ||
                       !recipe.kernel_lags.target.value_or(Lags()).empty()),
      lines_(inputs + 1, all_taps(recipe)),
      depth_(lines_.dim() >= kLongWindow ? 0 : lines_.depth()),
      padded_rows_(depth_),
      held_(inputs + 1) {}

template <Scalar T>
auto Feed<T>::push(Rows<T> inputs, Input<T> targets) -> Stretch {
  Stretch stretch{.filled = filled_rows_ > 0, .padded = padded_rows_ > 0};
  Index count = std::min(inputs.count, lines_.block_rows());
  if (stretch.filled) count = std::min(count, filled_rows_);
  if (stretch.padded) count = std::min(count, padded_rows_);
  count = clean_rows(inputs.rows(0, count), targets.empty() ? targets : targets.first(count));
  padded_rows_ = std::max<Index>(padded_rows_ - std::max<Index>(count, 1), 0);
  filled_rows_ = std::max<Index>(filled_rows_ - std::max<Index>(count, 1), 0);
  if (count > 0) {
    stretch.rows = lines_.push(inputs.rows(0, count), targets);
    return stretch;
  }

  for (Index j = 0; j <= inputs_; ++j) {
    const T value = j < inputs_ ? inputs[0][j] : targets.empty() ? missing_value<T>() : targets[0];
    held_[j] = is_finite(value) ? value : lines_.newest(j);
    (j < inputs_ ? stretch.input_missing : stretch.target_missing) |= !is_finite(value);
  }
  stretch.rows = lines_.push({held_.data(), 1, inputs_}, Input<T>(held_).last(1));
  if (stretch.input_missing) filled_rows_ = depth_;
  filled_before_target_ = filled_rows_;
  if (stretch.target_missing && has_target_lags_) filled_rows_ = depth_;
  return stretch;
}

template <Scalar T>
Index Feed<T>::clean_rows(Rows<T> inputs, Input<T> targets) const {
  if (targets.empty() && has_target_lags_) return 0;
  const auto clean = [&](Index first, Index n) {
    return all_usable(inputs.rows(first, n), targets.empty() ? targets : targets.subspan(first, n));
  };
  if (!clean(0, 1)) return 0;
  if (clean(0, inputs.count)) return inputs.count;
  Index count = 1;
  while (clean(count, 1)) ++count;
  return count;
}

template <Scalar T>
void Feed<T>::assume_target(T value) {
  fill_target(value);
  filled_rows_ = filled_before_target_;
}

template <Scalar T>
void Feed<T>::restart() {
  lines_.clear();
  padded_rows_ = depth_;
  filled_rows_ = 0;
}

template <Scalar T>
void Feed<T>::state(Archive& archive) {
  lines_.state(archive);
  archive("padded rows", padded_rows_, depth_);
  archive("filled rows", filled_rows_, depth_);
}

KADAPT_INSTANTIATE(Feed);

}  // namespace kadapt
