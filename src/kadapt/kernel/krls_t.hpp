#pragma once

#include "kadapt/kernel/basis_filter.hpp"
#include "kadapt/parts/least_squares.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt {

struct KrlsTOptions : ExpansionOptions {
  double forget = 0.9999;
  double noise = 0.01;
  double jitter = 1e-6;

  KrlsTOptions() { budget = 128; }
  void describe(Fields& field) {
    field("forget", forget, between(0.5, 1), "Forgetting towards the prior; 1 forgets nothing");
    field("noise", noise, at_least(1e-12), "Noise variance, over the function's");
    field("jitter", jitter, at_least(1e-13), "Added to the diagonal of the kernel matrix");
    ExpansionOptions::describe(field, limits::kMatrixSide);
  }
};

/// A Gaussian process that forgets towards its prior. The paper's mean and covariance at the
/// centres are L·w and L·P·Lᵀ, so this is the Kalman filter on z with a unit prior.
template <Scalar T>
class KrlsT final : public BasisFilter<T> {
 public:
  using Options = KrlsTOptions;
  static constexpr About about{
      "krls-t", "KRLST", "Kernel RLS tracker",
      "Van Vaerenbergh, Lázaro-Gredilla, Santamaría, Kernel recursive least-squares tracker for "
      "time-varying regression, IEEE TNNLS 23(8), 2012"};

  KrlsT(Index dim, const Options& options)
      : BasisFilter<T>(options.budget),
        options_(options),
        basis_(dim * kParts<T>, options.kernel),
        solver_(0, 1,
                {options.forget, 1 - options.forget, std::sqrt(options.forget), options.noise}) {}

  void run(const Batch<T>& batch) override {
    for (Index i = 0; i < batch.size(); ++i) {
      if (!batch.variance.empty())
        batch.variance[i] = variance(this->widened(batch.x.rows(i, 1))[0]);
      batch.prediction[i] = update(batch.x[i], batch.y[i]);
    }
  }

  T update(Input<T> input, T target) override {
    const Input<double> x = this->widened(as_row(input))[0];
    basis_.project(x, z_);
    const Wide<T> estimate = simd::weighted_sum<Wide<T>>(z_, solver_.weights());
    const double novelty = novelty_of(x, z_);
    const Index m = basis_.size();

    z_.push_back(std::sqrt(novelty));
    solver_.grow_to(m + 1);
    const Wide<T> y = target;
    Wide<T> expected;
    solver_.learn(as_row(Input<double>(z_)), {&y, 1}, {&expected, 1});
    surprise_ = options_.forget * surprise_ +
                squared(y - expected) / solver_.covariance().innovation_variance(0);
    samples_ = options_.forget * samples_ + 1;

    const Index dropped = novelty < options_.jitter ? m
                          : this->at_budget()
                              ? this->least_useful(basis_, z_, novelty, solver_.weights())
                              : -1;
    if (dropped != m) basis_.append(x, z_, novelty);
    if (dropped != m && dropped >= 0) solver_.follow({dropped, basis_.remove(dropped)});
    if (dropped >= 0) solver_.drop_last();
    return T(estimate);
  }

  void predict(const Batch<T>& batch) const override {
    BasisFilter<T>::predict(batch);
    Matrix<double> rows;
    for (Index i = 0; i < std::ssize(batch.variance); ++i) {
      batch.variance[i] =
          variance(converted<double, RealOf<T>>(as_real(batch.x.rows(i, 1)), rows)[0]);
    }
  }

  void state(Archive& archive) override {
    basis_.state(archive, options_.budget);
    solver_.grow_to(basis_.size());
    solver_.state(archive);
    archive("surprise", surprise_);
    archive("samples", samples_);
  }

 private:
  const Basis<double>& basis() const override { return basis_; }
  Output<Wide<T>> whitened_weights() override { return solver_.weights(); }

  double novelty_of(Input<double> x, Input<double> z) const {
    return std::max(basis_.kernel().self(x) + options_.jitter - simd::energy<double>(z), 0.0);
  }

  /// The process's scale is estimated from the errors so far.
  double variance(Input<double> x) const {
    thread_local Vector<double> z;
    thread_local Vector<double> product;
    basis_.project(x, z);
    solver_.covariance().multiply(z, product);
    return surprise_ / samples_ *
           (options_.noise + novelty_of(x, z) + std::max(simd::dot<double>(z, product), 0.0));
  }

  Options options_;
  Basis<double> basis_;
  LeastSquares<Wide<T>> solver_;
  double surprise_ = 0;
  double samples_ = 0;
  Vector<double> z_;
};

/// The sigma, forget and noise of `krls-t` that maximise the marginal likelihood of consecutive
/// samples, of which at most the last 500 are used. `y` has a column for each part of the target.
Settings estimate_krls_t(Rows<double> x, Rows<double> y, Kernel kernel = {});

}  // namespace kadapt
