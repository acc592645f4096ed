#pragma once

#include "kadapt/linalg/fourier.hpp"
#include "kadapt/linear/lms.hpp"
#include "kadapt/parts/window_follower.hpp"

namespace kadapt {

struct FrequencyDomainOptions {
  double step = 0.5;
  double eps = 0;
  Index block = 256;

  void describe(Fields& field);
};

/// Partitioned block NLMS by overlap-save, normalised at each frequency: for thousands of taps.
///
/// The weights change once a block, but no answer waits for it: what the block's own samples add
/// through the first partition is taken in the time domain. A real filter is run as a complex one
/// of half the length, on the signal x[n] − i·x[n − half], which halves every transform.
template <Scalar T>
class FrequencyDomainNlms final : public LinearFilter<T> {
  using R = RealOf<T>;
  using LinearFilter<T>::w_;

 public:
  using Options = FrequencyDomainOptions;
  static constexpr About about{
      "fd-nlms", "FDNLMS", "Partitioned frequency-domain NLMS",
      "Soo, Pang, Multidelay block frequency domain adaptive filter, IEEE TASSP 38(2), 1990"};

  FrequencyDomainNlms(Index dim, const Options& options);

  T update(Input<T> x, T y) override { return this->run_one(x, y); }
  void run(const Batch<T>& batch) override;
  void set_weights(Input<T> weights) override;
  void state(Archive& archive) override;

 private:
  /// Takes the history from a window, where the stream has jumped.
  void restart_from(Input<T> x);
  void finish_block();
  void adapt();
  /// Recomputes all that follows from the weights and the history.
  void transform_history();
  void transform_weights();
  void predict_tail();
  /// The spectrum of the two blocks that end `age` blocks ago.
  void transform_input(Index age, Output<R> spectrum);
  Output<R> input_spectrum(Index age) { return inputs_[(newest_ + age) % partitions_]; }

  Options options_;
  Index block_;
  Index partitions_;
  Fourier<R> fourier_;
  WindowFollower<T> follower_;
  /// The signal, oldest first, up to the end of the current block.
  Vector<T> history_;
  Vector<T> errors_;
  Index filled_ = 0;
  Vector<R> power_;
  // Derived from those
  Matrix<R> inputs_;
  Index newest_ = 0;
  Matrix<R> spectra_;
  /// What all but the first block of taps add to the current block.
  Vector<T> tail_;
  Vector<R> work_;
  Vector<R> gradient_;
  Vector<R> rates_;
};

}  // namespace kadapt
