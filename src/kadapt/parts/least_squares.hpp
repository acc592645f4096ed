#pragma once

#include "kadapt/parts/covariance.hpp"

namespace kadapt {

/// Weights on real features, learned by the Kalman recursion. Y is double or complex<double>; the
/// two parts of a complex target share one covariance.
template <Scalar Y>
class LeastSquares {
 public:
  LeastSquares(Index dim, double prior, const Dynamics& dynamics, Index group = 1)
      : covariance_(dim, prior, dynamics, group), weights_(dim) {}

  Index dim() const { return covariance_.dim(); }
  Covariance& covariance() { return covariance_; }
  const Covariance& covariance() const { return covariance_; }
  Input<Y> weights() const { return weights_; }
  Output<Y> weights() { return weights_; }

  Y predict(Input<double> z) const;
  /// The variance of the target about that prediction, with the noise level estimated from the
  /// errors so far.
  double variance(Input<double> z) const { return scale_ * covariance_.next_variance(z); }

  /// Writes each row's prediction, and its variance unless that is empty, before learning it.
  void learn(Rows<double> z, Input<Y> y, Output<Y> prediction, Output<double> variance = {});

  /// Adds weights, at their prior, until there are `dim`.
  void grow_to(Index dim);
  void append(Y weight, Input<double> covariances, double variance);
  void follow(const Exchange& exchange);
  void drop_last();

  void state(Archive& archive);

 private:
  Covariance covariance_;
  Vector<Y> weights_;
  /// The mean of |error|² over its expected variance, and the number of samples behind it.
  double scale_ = 0;
  double samples_ = 0;
};

}  // namespace kadapt
