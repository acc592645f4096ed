#pragma once

#include "kadapt/parts/least_squares.hpp"

namespace kadapt {

/// The rows whose products with the weights' interleaved parts give each part of wᵀx.
template <Scalar T>
Rows<double> real_rows(Rows<T> x, Matrix<double>& scratch);

/// A linear filter that keeps the covariance of its weights. A complex sample is learned as two
/// real rows, one for each part of its target.
template <Scalar T>
class LeastSquaresFilter : public Learner<T> {
 public:
  LeastSquaresFilter(Index dim, double prior, const Dynamics& dynamics)
      : core_(dim * kParts<T>, prior, dynamics, kParts<T>) {}

  T update(Input<T> x, T y) override { return this->run_one(x, y); }
  void run(const Batch<T>& batch) override;
  void predict(const Batch<T>& batch) const override;

  Index size() const override { return core_.dim() / kParts<T>; }
  std::vector<T> weights() const override;
  void set_weights(Input<T> weights) override;
  void follow(const Exchange& exchange) override { core_.follow(exchange); }
  void state(Archive& archive) override { core_.state(archive); }

 protected:
  LeastSquares<double> core_;

 private:
  Matrix<double> rows_;
};

}  // namespace kadapt
