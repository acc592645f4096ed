#pragma once

#include <array>

#include "kadapt/kernel/basis_filter.hpp"
#include "kadapt/parts/least_squares.hpp"
#include "kadapt/parts/nystrom.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt {

struct AldKrlsOptions : ExpansionOptions {
  double threshold = 1e-3;
  double reg = 1e-3;

  AldKrlsOptions() { budget = 500; }
  void describe(Fields& field) {
    field("threshold", threshold, at_least(0).below(1),
          "Least share of φ(x) outside the centres' span for a new centre");
    // Without a ridge, a centre of so little novelty would fit the noise with an enormous weight.
    if (field.given("threshold") && threshold >= 1e-4) reg = 0;
    field("reg", reg, at_least(0),
          "Ridge; 0, the paper's estimator, if threshold is set to 0.0001 or more");
    ExpansionOptions::describe(field, limits::kMatrixSide);
  }

  NystromOptions basis() const {
    return {.kernel = kernel,
            .budget = budget,
            .landmarks = LandmarkRule::first,
            .jitter = reg > 0 ? 1e-10 : 1e-14,
            .threshold = threshold,
            .stops_at_admission = reg == 0};
  }
};

/// RLS on the coordinates z of each input in a basis that grows by approximate linear dependence.
/// A full basis changes only if the inputs move to where it is not.
template <Scalar T>
class AldKrls final : public BasisFilter<T> {
 public:
  using Options = AldKrlsOptions;
  static constexpr About about{
      "ald-krls", "ALDKRLS", "Kernel RLS with approximate linear dependence",
      "Engel, Mannor, Meir, The kernel recursive least-squares algorithm, IEEE TSP 52(8), 2004"};

  AldKrls(Index dim, const Options& options)
      : BasisFilter<T>(options.budget),
        ridged_(options.reg > 0),
        nystrom_(dim * kParts<T>, options.basis()),
        solver_(0, ridged_ ? 1 / options.reg : kExchangePrior, {}) {}

  T update(Input<T> x, T y) override { return this->run_one(x, y); }

  void run(const Batch<T>& batch) override {
    constexpr Index kRows = Nystrom<double>::kBlockRows;
    std::array<Wide<T>, kRows> y;
    std::array<Wide<T>, kRows> prediction;
    for (Index done = 0; done < batch.size();) {
      const Rows<double> z = nystrom_.advance(this->widened(batch.part(done, kRows).x));
      std::copy_n(&batch.y[done], z.count, y.begin());
      if (ridged_) solver_.grow_to(nystrom_.size());
      const Index plain = z.count - (nystrom_.size() - solver_.dim());
      solver_.learn(z.rows(0, plain).columns(0, solver_.dim()), y, prediction);
      if (plain < z.count) prediction[plain] = interpolate(z[plain], y[plain]);
      if (const auto exchange = nystrom_.exchange()) solver_.follow(*exchange);
      if (solver_.dim() > nystrom_.size()) solver_.drop_last();
      for (Index i = 0; i < z.count; ++i) batch.prediction[done++] = T(prediction[i]);
    }
  }

  void state(Archive& archive) override {
    nystrom_.state(archive);
    solver_.grow_to(nystrom_.size());
    solver_.state(archive);
  }

 private:
  static constexpr double kExchangePrior = 1e3;

  const Basis<double>& basis() const override { return nystrom_.basis(); }
  Output<Wide<T>> whitened_weights() override { return solver_.weights(); }

  /// A new centre's weight has no prior, so it takes the whole error and leaves the rest alone.
  Wide<T> interpolate(Input<double> z, Wide<T> y) {
    const Input<double> old = z.first(solver_.dim());
    const double pivot = z[old.size()];
    const Wide<T> estimate = solver_.predict(old);
    solver_.covariance().multiply(old, covariances_);
    const double variance = (1 + simd::dot<double>(old, covariances_)) / squared(pivot);
    simd::scale<double>(covariances_, -1 / pivot);
    solver_.append((y - estimate) / pivot, covariances_, variance);
    return estimate;
  }

  bool ridged_;
  Nystrom<double> nystrom_;
  LeastSquares<Wide<T>> solver_;
  Vector<double> covariances_;
};

}  // namespace kadapt
