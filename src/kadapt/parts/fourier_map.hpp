#pragma once

#include <numbers>

#include "kadapt/core/random.hpp"
#include "kadapt/parts/feature_map.hpp"
#include "kadapt/simd/kernels.hpp"
#include "kadapt/simd/matrices.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt {

struct FourierOptions {
  double sigma = 1;
  Index features = 512;
  Index seed = 1;

  void describe(Fields& field) {
    field("sigma", sigma, between(1e-150, 1e150), "Kernel width", follows::kTrialWidth);
    field("features", features, between(1, limits::kInputs), "Number of random features");
    field("seed", seed, between(0, 1e15), "Seed of the random choices");
  }
};

/// Random Fourier features z = √(2/D)·cos(Ω·x + b), whose products tend to the Gaussian kernel.
template <Scalar T>
class FourierMap final : public FeatureMap<T> {
  using R = RealOf<T>;

 public:
  using Options = FourierOptions;

  FourierMap(Index dim, const Options& options) : phases_(options.features) {
    require_within_limit("inputs times features", dim * options.features,
                         limits::kMatrixSide * limits::kMatrixSide);
    frequencies_.resize(dim * kParts<T>, options.features);
    Random random(options.seed);
    for (Index k = 0; k < options.features; ++k) {
      for (Index j = 0; j < frequencies_.count(); ++j) {
        frequencies_[j][k] = R(random.normal() / (2 * std::numbers::pi * options.sigma));
      }
      phases_[k] = R(random.uniform());
    }
  }

  Index width() const override { return std::ssize(phases_); }

  void transform(Rows<T> x, Grid<T> features) const override {
    thread_local Matrix<R> turns;
    turns.resize(x.count, width());
    simd::multiply<R>(turns.grid(), as_real(x), frequencies_.grid());
    for (Index i = 0; i < x.count; ++i) simd::add_scaled<R>(turns[i], 1, phases_);
    simd::cosine_of_turns<R>(turns.grid(), std::sqrt(R(2) / R(width())));
    convert<T, R>(features, turns.grid());
  }

 private:
  /// In turns, not radians.
  Matrix<R> frequencies_;
  Vector<R> phases_;
};

}  // namespace kadapt
