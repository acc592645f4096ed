#pragma once

#include <vector>

#include "kadapt/core/matrix.hpp"

namespace kadapt {

/// What theory says of LMS, w += step·e·x, for real Gaussian inputs with correlation matrix R and
/// independent rows. Texts that write the update with 2μ have step = 2μ.
class LmsTheory {
 public:
  /// Throws UsageError unless R is symmetric and positive definite.
  explicit LmsTheory(Rows<double> correlation);

  /// R⁻¹·p, for p = E[y·x].
  std::vector<double> wiener_solution(Input<double> cross_correlation) const;

  /// The step beyond which the mean squared error grows without bound.
  double stability_limit() const;
  /// A step that is also free of error bursts on a delay line, whose rows are not independent:
  /// 1/(4·(2·λmax + tr R)).
  double safe_step() const;

  /// The excess error in the steady state, over the noise; infinite past the limit.
  double misadjustment(double step) const;

  /// The mean squared error before each of `count` updates, from zero weights.
  std::vector<double> learning_curve(double step, Input<double> wiener, double noise,
                                     Index count) const;

  /// For weights that each take a random step of variance `drift`: the excess error in the steady
  /// state, and the step that makes it least.
  double tracking_error(double step, double noise, double drift) const;
  double best_tracking_step(double noise, double drift) const;

 private:
  double trace() const;
  /// Σ μλ/(1 − 2μλ), which is below 1 for a stable step.
  double load(double step) const;
  void require_size(Input<double> vector) const;

  std::vector<double> eigenvalues_;
  Matrix<double> eigenvectors_;
};

}  // namespace kadapt
