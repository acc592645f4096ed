#include "kadapt/catalogue/warm_up.hpp"

#include "kadapt/linear/stand_in.hpp"

namespace kadapt {
namespace {

constexpr Index kFirstStage = 16;
/// A run of repeated inputs, or of a target that has never moved, is silence after this many rows.
constexpr Index kQuietRows = 8;
/// Wide rows get a shorter warm-up, so that it holds no more values than this.
constexpr Index kMostValues = 1 << 24;

}  // namespace

template <Scalar T>
WarmUp<T>::WarmUp(Blueprint blueprint, Index dim, Scaling scaling)
    : blueprint_(std::move(blueprint)),
      current_(blueprint_, dim, scaling),
      settled_(scaling == Scaling::none && !blueprint_.needs_width() &&
               !blueprint_.needs_levels() && !current_.learner().wants_preview()),
      inputs_(0, dim),
      last_stage_(std::min(blueprint_.warm_up(), kMostValues / dim)) {
  if (!settled_) stand_in_ = std::make_unique<StandIn<T>>(dim);
}

template <Scalar T>
T WarmUp<T>::update(Input<T> x, T y) {
  if (settled_) return current_.update(x, y);
  T prediction{};
  run({as_row(x), {&y, 1}, {&prediction, 1}});
  return prediction;
}

template <Scalar T>
void WarmUp<T>::run(const Batch<T>& whole) {
  Batch<T> batch = whole;
  while (!settled_ && batch.size() > 0) {
    const Index stage = next_stage();
    const Batch<T> part = batch.part(0, gather(batch.x, batch.y, stage));
    stand_in_ ? stand_in_->run(part) : current_.run(part);
    if (inputs_.count() == stage) recalibrate();
    batch = batch.part(part.size());
  }
  if (batch.size() > 0) current_.run(batch);
}

template <Scalar T>
void WarmUp<T>::predict(const Batch<T>& batch) const {
  stand_in_ ? stand_in_->predict(batch) : current_.predict(batch);
}

template <Scalar T>
void WarmUp<T>::absorb(Rows<T> x, Input<T> y) {
  Index done = 0;
  if (!settled_) {
    done = gather(x, y, last_stage_);
    if (inputs_.count() == last_stage_) recalibrate();
  }
  Vector<T> ignored(x.count - done);
  if (!ignored.empty()) current_.run({x.rows(done, x.count - done), y.subspan(done), ignored});
}

template <Scalar T>
void WarmUp<T>::settle() {
  if (settled_) return;
  last_stage_ = inputs_.count();
  recalibrate();
}

template <Scalar T>
void WarmUp<T>::set_weights(Input<T> weights) {
  // A later calibration would start again from zero, so this one is the last.
  settled_ = true;
  stand_in_.reset();
  inputs_ = Matrix<T>(0, inputs_.dim());
  targets_ = {};
  current_.learner().set_weights(weights);
}

template <Scalar T>
Index WarmUp<T>::gather(Rows<T> x, Input<T> y, Index until) {
  Index i = 0;
  for (; i < x.count && inputs_.count() < until; ++i) {
    const Index kept = inputs_.count();
    target_moved_ |= kept > 0 && y[i] != targets_[0];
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
  constexpr Index kRowsAtOnce = 768;
  current_.calibrate(blueprint_, inputs_.grid(), targets_);
  Vector<T> ignored(inputs_.count());
  const Batch<T> kept{inputs_.grid(), targets_, ignored};
  for (Index first = 0; first < kept.size(); first += kRowsAtOnce) {
    current_.run(kept.part(first, kRowsAtOnce));
  }
  stand_in_.reset();
  settled_ = inputs_.count() >= last_stage_;
  if (settled_) {
    inputs_ = Matrix<T>(0, inputs_.dim());
    targets_ = Vector<T>();
  }
}

template <Scalar T>
void WarmUp<T>::state(Archive& archive) {
  archive("settled", settled_);
  bool standing_in = stand_in_ != nullptr;
  archive("standing in", standing_in);
  Archive::require(!standing_in || (stand_in_ && !settled_), "standing in");
  if (standing_in) {
    stand_in_->state(archive);
  } else {
    stand_in_.reset();
    current_.state(archive, blueprint_);
  }
  if (settled_) return;
  archive.growing("kept inputs", inputs_, last_stage_ - 1);
  targets_.resize(inputs_.count());
  archive("kept targets", targets_);
  archive("quiet rows", quiet_rows_);
  archive("target moved", target_moved_);
  Archive::require(!target_moved_ || inputs_.count() > 0, "target moved");
}

KADAPT_INSTANTIATE(WarmUp);

}  // namespace kadapt
