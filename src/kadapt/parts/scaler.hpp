#pragma once

#include "kadapt/parts/learner.hpp"

namespace kadapt {

enum class Scaling {
  none,
  /// Each column and the target get mean 0 and variance 1.
  standard,
  /// The same, with a constant input added: a linear filter cannot otherwise mend the error in the
  /// means.
  affine,
  /// One gain for all inputs and one for the target, which leaves a delay line a delay line.
  gain,
};

template <Scalar T>
struct Level {
  Wide<T> offset{};
  double scale = 1;
};

/// What to subtract from a signal, and divide it by, to standardise it.
template <Scalar T>
Level<T> measure_level(Rows<T> column, bool centre);

/// Takes samples to the units that a learner works in, and predictions back.
template <Scalar T>
class Scaler {
  using R = RealOf<T>;

 public:
  Scaler(Index dim, Scaling scaling);

  bool active() const { return scaling_ != Scaling::none; }
  /// The width of scaled rows.
  Index dim() const { return std::ssize(offsets_) + (scaling_ == Scaling::affine ? 1 : 0); }

  /// With no targets, they are left as they are.
  void fit(Rows<T> x, Input<T> y);

  Rows<T> scale_inputs(Rows<T> x, Matrix<T>& scratch) const;
  Input<T> scale_targets(Input<T> y, Vector<T>& scratch) const;
  void restore(Output<T> prediction, Output<double> variance) const;

  void state(Archive& archive);

 private:
  Scaling scaling_;
  Vector<T> offsets_;
  Vector<R> gains_;
  T target_offset_{};
  R target_scale_ = 1;
};

}  // namespace kadapt
