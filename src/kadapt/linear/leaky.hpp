#pragma once

#include "kadapt/linear/error_rules.hpp"

namespace kadapt {

/// w ← (1 − step·leak)·w + step·e·x
template <Scalar T>
class LeakyLms final : public LinearFilter<T> {
  using R = RealOf<T>;

 public:
  struct Options : LmsRule {
    double leak = 0;

    void describe(Fields& field) {
      LmsRule::describe(field);
      describe_leak(field, leak, step, 1e-3 * follows::kInputPower);
    }
  };
  static constexpr About about{"leaky-lms", "LeakyLMS", "LMS whose weights leak towards 0",
                               kDiniz2008};

  LeakyLms(Index dim, const Options& options) : LinearFilter<T>(dim), options_(options) {}

  T update(Input<T> x, T y) override {
    const T estimate = this->estimate(x);
    simd::scale<T>(this->w_, R(1 - options_.step * options_.leak));
    simd::add_conjugate<T>(this->w_, R(options_.step) * (y - estimate), x);
    return estimate;
  }

 private:
  Options options_;
};

/// The Kalman filter with one variance V for all weights, so its step sets itself.
template <Scalar T>
class ProbLms final : public LinearFilter<T> {
  using R = RealOf<T>;

 public:
  struct Options {
    double noise = 0;
    double drift = 0;
    double decay = 1;
    double prior = 0;

    void describe(Fields& field) {
      field("noise", noise, above(0), "Variance of the noise", 0.01 * follows::kTargetPower);
      field("drift", drift, at_least(0), "Variance that each weight gains per step",
            1e-5 * follows::kWeightPower);
      field("decay", decay, above(0).up_to(1), "Weights are multiplied by this at each step");
      field("prior", prior, at_least(0), "Variance of each weight at the start",
            follows::kWeightPower);
    }
  };
  static constexpr About about{"prob-lms", "ProbLMS", "Probabilistic LMS",
                               "Fernández-Bes, Elvira, Van Vaerenbergh, A probabilistic "
                               "least-mean-squares filter, IEEE ICASSP, 2015"};

  ProbLms(Index dim, const Options& options)
      : LinearFilter<T>(dim), options_(options), variance_(options.prior) {}

  T update(Input<T> x, T y) override {
    const T estimate = this->estimate(x);
    const double energy = simd::energy<T>(x);
    variance_ += options_.drift;
    const double rate = variance_ / (variance_ * energy + options_.noise);
    if (options_.decay != 1) simd::scale<T>(this->w_, R(options_.decay));
    simd::add_conjugate<T>(this->w_, R(rate) * (y - R(options_.decay) * estimate), x);
    variance_ *= 1 - rate * energy / double(x.size());
    return estimate;
  }

  void state(Archive& archive) override {
    LinearFilter<T>::state(archive);
    archive("variance", variance_);
  }

 private:
  Options options_;
  double variance_;
};

}  // namespace kadapt
