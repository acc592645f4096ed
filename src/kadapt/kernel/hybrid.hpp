#pragma once

#include "kadapt/parts/hybrid_features.hpp"
#include "kadapt/parts/least_squares.hpp"
#include "kadapt/parts/nystrom.hpp"

namespace kadapt {

struct HybridOptions {
  /// Least squares can use far fainter features than LMS can.
  static constexpr double kJitter = 1e-12;

  NystromOptions nystrom{.landmarks = LandmarkRule::farthest, .jitter = kJitter};
  HybridLayout layout;
  double reg = 1e-3;
  double forget = 1;

  void describe(Fields& field);

  /// Forgetting towards the prior: P ← forget·P + (1 − forget)·I/reg and w ← √forget·w. Unlike
  /// exponential forgetting it keeps the ridge, without which kernel features blow up.
  Dynamics dynamics() const { return {forget, (1 - forget) / reg, std::sqrt(forget)}; }
};

/// Linear taps, a bias and Nyström features, learned together by recursive least squares. Without
/// forgetting, the weights are the ridge regression on all rows so far. It works in double
/// precision whatever T is.
template <Scalar T>
class Hybrid final : public Learner<T> {
 public:
  using Options = HybridOptions;
  static constexpr About about{"hybrid", "Hybrid", "Linear taps and Nyström features, by RLS",
                               "Our own combination; its forgetting follows krls-t"};

  Hybrid(Index dim, const Options& options);

  T update(Input<T> x, T y) override { return this->run_one(x, y); }
  void run(const Batch<T>& batch) override;
  void predict(const Batch<T>& batch) const override;

  Index size() const override { return nystrom_.size(); }
  bool at_budget() const override { return size() > 0 && size() == nystrom_.budget(); }
  /// Those of the linear features, the bias last, then the αᵢ of the centres.
  std::vector<T> weights() const override;
  void set_weights(Input<T> weights) override;
  Matrix<double> centres() const override {
    return Matrix<double>(nystrom_.basis().centres().rows());
  }

  bool wants_preview() const override { return nystrom_.wants_preview(); }
  void preview(Rows<T> x) override;
  void state(Archive& archive) override;

 private:
  HybridFeatures<T> features_;
  Nystrom<double> nystrom_;
  LeastSquares<Wide<T>> solver_;
};

}  // namespace kadapt
