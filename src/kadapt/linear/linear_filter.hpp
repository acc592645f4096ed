#pragma once

#include "kadapt/parts/learner.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt {

/// A filter that predicts wᵀx, with no conjugate. A subclass supplies `update`.
template <Scalar T>
class LinearFilter : public Learner<T> {
 public:
  explicit LinearFilter(Index dim) : w_(dim) {}

  void predict(const Batch<T>& batch) const override {
    simd::dots<T>(batch.x, w_, batch.prediction);
  }
  Index size() const override { return std::ssize(w_); }
  std::vector<T> weights() const override { return {w_.begin(), w_.end()}; }
  void set_weights(Input<T> weights) override { std::ranges::copy(weights, w_.begin()); }
  void follow(const Exchange& exchange) override { exchange.apply<T>(w_); }
  void state(Archive& archive) override { archive("weights", w_); }

 protected:
  T estimate(Input<T> x) const { return simd::dot<T>(x, w_); }

  Vector<T> w_;
};

}  // namespace kadapt
