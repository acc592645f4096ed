#pragma once

#include <numbers>

#include "kadapt/linear/error_rules.hpp"
#include "kadapt/simd/elementwise.hpp"
#include "kadapt/simd/matrices.hpp"

namespace kadapt {

/// LMS on the cosine transform z = C·x, with each step divided by that component's power. The
/// transform nearly decorrelates a delay line, so convergence hardly depends on the input's colour.
template <Scalar T>
class TransformDomainLms final : public Learner<T> {
  using R = RealOf<T>;

 public:
  struct Options {
    double step = 0;
    double forget = 0.98;
    double eps = 0;
    double prior = 0;

    void describe(Fields& field) {
      field("step", step, above(0).below(2), "Learning rate", 0.03 * follows::kPerInput);
      field("forget", forget, at_least(0).below(1), "Forgetting factor of the powers");
      field("eps", eps, at_least(0), "Guard against a faint component",
            1e-3 * follows::kInputPower);
      field("prior", prior, at_least(0), "Each power at the start", follows::kInputPower);
    }
  };
  static constexpr About about{"td-lms", "TDLMS", "Transform-domain LMS, with the cosine transform",
                               kDiniz2008};

  TransformDomainLms(Index dim, const Options& options)
      : options_(options), w_(dim), powers_(dim, R(options.prior)), rates_(dim) {
    require_within_limit("inputs to a transform", dim * kParts<T>, limits::kMatrixSide);
    transform_.resize(dim * kParts<T>, dim * kParts<T>);
    for (Index j = 0; j < transform_.count(); ++j) {
      for (Index k = 0; k < dim; ++k) {
        const Index tap = j / kParts<T>;
        const double angle = std::numbers::pi * double(k * (2 * tap + 1)) / double(2 * dim);
        transform_[j][k * kParts<T> + j % kParts<T>] =
            R(std::sqrt((k == 0 ? 1.0 : 2.0) / double(dim)) * std::cos(angle));
      }
    }
  }

  T update(Input<T> x, T y) override { return this->run_one(x, y); }

  void run(const Batch<T>& whole) override {
    constexpr Index kRows = 24;
    for (Index first = 0; first < whole.size(); first += kRows) {
      const Batch<T> batch = whole.part(first, kRows);
      z_.resize(batch.size(), size());
      simd::multiply<R>(as_real(z_.grid()), as_real(batch.x), transform_.grid());
      for (Index i = 0; i < batch.size(); ++i) {
        batch.prediction[i] = simd::dot<T>(z_[i], w_);
        simd::follow_power<T>(powers_, z_[i], R(options_.forget));
        simd::reciprocals<R>(rates_, powers_, R(options_.eps), R(options_.step));
        simd::multiply_each<T>(z_[i], z_[i], rates_);
        simd::add_conjugate<T>(w_, batch.y[i] - batch.prediction[i], z_[i]);
      }
    }
  }

  void predict(const Batch<T>& batch) const override {
    simd::dots<T>(batch.x, weights(), batch.prediction);
  }
  Index size() const override { return std::ssize(w_); }

  /// As weights on the inputs.
  std::vector<T> weights() const override {
    std::vector<T> plain(size());
    simd::dots<R>(transform_.grid(), as_real(Input<T>(w_)), as_real(Output<T>(plain)));
    return plain;
  }
  void set_weights(Input<T> weights) override {
    std::ranges::fill(w_, T{});
    simd::add_rows<R>(as_real(Output<T>(w_)), as_real(weights), transform_.grid());
  }

  void state(Archive& archive) override {
    archive("weights", w_);
    archive("powers", powers_);
  }

 private:
  Options options_;
  Matrix<R> transform_;  // Cᵀ, for each part of a complex value
  Vector<T> w_;
  Vector<R> powers_;
  // Scratch
  Matrix<T> z_;
  Vector<R> rates_;
};

}  // namespace kadapt
