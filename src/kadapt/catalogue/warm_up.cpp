#include "kadapt/catalogue/warm_up.hpp"

#include "kadapt/catalogue/guard.hpp"
#include "kadapt/linear/stand_in.hpp"

namespace kadapt {
namespace {

constexpr Index kFirstStage = 16;
/// A run of repeated inputs, or of a target that has never moved, is silence after this many rows.
constexpr Index kQuietRows = 8;
/// Wide rows get a shorter warm-up, so that it holds no more values than this.
constexpr Index kMostKeptValues = 1 << 24;
/// Rows that taught nothing were hiss, if an input this many times as large follows.
constexpr double kOnset = 30;
/// A learner has gone astray when its squared error is this many times the stand-in's.
constexpr double kAstray = 100;

/// The squared error over the second half, as a share of the target's variance there.
template <Scalar T>
double unexplained_share(Input<T> y, Input<T> prediction) {
  const std::size_t first = y.size() / 2;
  double error = 0;
  for (std::size_t i = first; i < y.size(); ++i) error += squared(Wide<T>(y[i] - prediction[i]));
  return error / double(y.size() - first) /
         squared(measure_level(as_column(y.subspan(first)), true).scale);
}

/// The stand-in is linear, and may leave the range of a probability or a count.
template <Scalar T>
T within_range(T value, const Likelihood& loss) {
  return loss.is_normal() ? value : T(RealOf<T>(loss.mean(loss.predictor(std::real(value)))));
}

}  // namespace

template <Scalar T>
WarmUp<T>::WarmUp(Blueprint blueprint, Index dim, Scaling scaling)
    : blueprint_(std::move(blueprint)),
      current_(blueprint_, dim, scaling),
      last_stage_(std::min(blueprint_.warm_up(), kMostKeptValues / dim)),
      settled_(scaling == Scaling::none && !blueprint_.needs_width() &&
               !blueprint_.needs_levels() && !current_.learner().wants_preview()),
      inputs_(0, dim) {
  if (!settled_) start_over();
}

template <Scalar T>
T WarmUp<T>::update(Input<T> x, T y) {
  if (settled_ && hiss_level_ == 0) return current_.update(x, y);
  T prediction{};
  run({as_row(x), {&y, 1}, {&prediction, 1}});
  return prediction;
}

template <Scalar T>
void WarmUp<T>::run(const Batch<T>& batch) {
  for (Index done = 0; done < batch.size();) done += advance(batch.part(done), true);
}

template <Scalar T>
void WarmUp<T>::predict(const Batch<T>& batch) const {
  if (!standing_in_) return current_.predict(batch);
  stand_in_->predict(batch);
  for (T& value : batch.prediction) value = within_range(value, blueprint_.loss());
}

template <Scalar T>
void WarmUp<T>::absorb(Rows<T> x, Input<T> y) {
  Vector<T> ignored(x.count);
  const Batch<T> batch{x, y, ignored};
  for (Index done = 0; done < batch.size();) done += advance(batch.part(done), false);
}

template <Scalar T>
Index WarmUp<T>::advance(const Batch<T>& whole, bool answering) {
  const Index before_onset = rows_before_onset(whole.x);
  if (before_onset == 0) {
    predict(whole.part(0, 1));
    start_over();
    stand_in_->update(whole.x[0], whole.y[0]);
    return gather(whole.x.rows(0, 1), whole.y, last_stage_);
  }
  Batch<T> batch = whole.part(0, before_onset);
  if (settled_) {
    current_.run(batch);
    return batch.size();
  }
  const Index stage = answering ? next_stage() : last_stage_;
  batch = batch.part(0, gather(batch.x, batch.y, stage));
  if (answering) answer(batch);
  if (inputs_.count() == stage) recalibrate();
  return batch.size();
}

template <Scalar T>
void WarmUp<T>::answer(const Batch<T>& batch) {
  scratch_.resize(batch.size());
  stand_in_->run({batch.x, batch.y, scratch_});
  if (!standing_in_) current_.run(batch);
  for (Index i = 0; i < batch.size(); ++i) {
    if (standing_in_) batch.prediction[i] = within_range(scratch_[i], blueprint_.loss());
    if (standing_in_ && !batch.variance.empty()) batch.variance[i] = kNaN;
    if (stand_in_error_ == kInfinity) continue;
    const double own = squared(Wide<T>(batch.y[i] - scratch_[i]));
    stand_in_error_ = std::max(own, 0.9 * stand_in_error_ + 0.1 * own);
    standing_in_ |=
        !(squared(Wide<T>(batch.y[i] - batch.prediction[i])) <= kAstray * stand_in_error_);
  }
}

template <Scalar T>
Index WarmUp<T>::rows_before_onset(Rows<T> x) const {
  if (hiss_level_ == 0 || peak_of(x) <= kOnset * hiss_level_) return x.count;
  Index count = 0;
  while (simd::peak<T>(x[count]) <= kOnset * hiss_level_) ++count;
  return count;
}

template <Scalar T>
void WarmUp<T>::settle() {
  if (settled_) return;
  if (inputs_.count() > 0) recalibrate();
  let_go();
}

template <Scalar T>
void WarmUp<T>::set_weights(Input<T> weights) {
  let_go();  // a later calibration would start again from zero
  hiss_level_ = 0;
  current_.learner().set_weights(weights);
}

template <Scalar T>
Index WarmUp<T>::gather(Rows<T> x, Input<T> y, Index until) {
  Index i = 0;
  for (; i < x.count && inputs_.count() < until; ++i) {
    const Index kept = inputs_.count();
    target_moved_ |= kept > 0 && (y[i] != targets_[0] || !blueprint_.entry().about.learns_targets);
    const bool quiet = !target_moved_ || std::ranges::equal(x[i], inputs_[kept - 1]);
    quiet_rows_ = quiet ? quiet_rows_ + 1 : 0;
    if (quiet_rows_ > kQuietRows) continue;
    inputs_.append(x[i]);
    targets_.push_back(y[i]);
  }
  return i;
}

template <Scalar T>
Index WarmUp<T>::next_stage() const {
  Index stage = kFirstStage;
  while (stage <= inputs_.count()) stage *= 2;
  return std::min(stage, last_stage_);
}

template <Scalar T>
void WarmUp<T>::recalibrate() {
  constexpr Index kReplayRows = 768;
  current_.calibrate(blueprint_, inputs_.grid(), targets_);
  scratch_.resize(inputs_.count());
  const Batch<T> kept{inputs_.grid(), targets_, scratch_};
  for (Index first = 0; first < kept.size(); first += kReplayRows)
    current_.run(kept.part(first, kReplayRows));

  const double share = unexplained_share<T>(targets_, scratch_);
  const bool learns_targets = blueprint_.entry().about.learns_targets;
  hiss_level_ = share > 0.5 && learns_targets ? peak_of(kept.x) : 0;
  standing_in_ = false;
  // A learner that fails on the very rows that it was calibrated on must be seen to fail.
  if (!(share < kAstray) || !learns_targets) {
    stand_in_error_ = kInfinity;
  } else if (stand_in_error_ == kInfinity) {
    stand_in_error_ = 0;
  }
  if (inputs_.count() >= last_stage_) let_go();
}

template <Scalar T>
Learner<T>& WarmUp<T>::settle_with(const Scaler<T>& scaler) {
  let_go();
  current_.scaler() = scaler;
  return current_.learner();
}

template <Scalar T>
void WarmUp<T>::start_over() {
  let_go();
  settled_ = target_moved_ = false;
  standing_in_ = true;
  stand_in_ = std::make_unique<StandIn<T>>(inputs_.dim());
  hiss_level_ = stand_in_error_ = 0;
  quiet_rows_ = 0;
}

template <Scalar T>
void WarmUp<T>::let_go() {
  settled_ = true;
  standing_in_ = false;
  stand_in_.reset();
  inputs_ = Matrix<T>(0, inputs_.dim());
  targets_ = Vector<T>();
  scratch_ = Vector<T>();
}

template <Scalar T>
void WarmUp<T>::state(Archive& archive) {
  bool settled = settled_;
  archive("settled", settled);
  if (archive.loading()) settled ? let_go() : start_over();
  archive("hiss level", hiss_level_);
  if (!settled) {
    archive("standing in", standing_in_);
    stand_in_->state(archive);
    archive("stand-in error", stand_in_error_);
    archive.growing("kept inputs", inputs_, last_stage_ - 1);
    targets_.resize(inputs_.count());
    archive("kept targets", targets_);
    archive("quiet rows", quiet_rows_);
    archive("target moved", target_moved_);
    Archive::require(!target_moved_ || inputs_.count() > 0, "target moved");
  }
  Archive::require(hiss_level_ >= 0, "hiss level");
  if (!standing_in_) current_.state(archive, blueprint_);
}

KADAPT_INSTANTIATE(WarmUp);

}  // namespace kadapt
