#pragma once

#include "kadapt/linear/lms.hpp"
#include "kadapt/linear/remembering_filter.hpp"

namespace kadapt {

/// NLMS whose guard ε descends the squared error.
template <Scalar T>
class Gngd final : public RememberingFilter<T> {
  using RememberingFilter<T>::previous_;

 public:
  struct Options : NlmsRule {
    double meta_step = 0;

    void describe(Fields& field) {
      constexpr Guess kUnit = follows::quantity("(mean ‖x‖²)² / mean y²", [](const Survey& s) {
        return squared(s.energy) / s.target_power;
      });
      field("step", step, above(0).below(2), "Share of each error learned");
      field("eps", eps, above(0), "The guard at the start", 0.5 * follows::kEnergy);
      field("meta-step", meta_step, at_least(0), "Learning rate of the guard", 0.01 * kUnit);
    }
  };
  static constexpr About about{
      "gngd", "GNGD", "Generalised normalised gradient descent",
      "Mandic, A generalized normalized gradient descent algorithm, IEEE SPL 11(2), 2004"};

  Gngd(Index dim, const Options& options)
      : RememberingFilter<T>(dim), options_(options), guard_(options.eps) {}

  T update(Input<T> x, T y) override {
    const T estimate = this->estimate(x);
    const T error = y - estimate;
    const double slope = std::real(conjugate(Wide<T>(error)) * Wide<T>(this->previous_value_) *
                                   Wide<T>(simd::inner<T>(previous_, x)));
    guard_ -= options_.meta_step * options_.step *
              ratio(1.0, squared(simd::energy<T>(previous_) + guard_)) * slope;
    guard_ = std::max(
        guard_, 1e-3 * options_.eps);  // the paper lets it cross 0, where the step is infinite
    simd::add_conjugate<T>(this->w_,
                           RealOf<T>(options_.step / (guard_ + simd::energy<T>(x))) * error, x);
    this->remember(x, error);
    return estimate;
  }

  void state(Archive& archive) override {
    RememberingFilter<T>::state(archive);
    archive("guard", guard_);
  }

 private:
  Options options_;
  double guard_;
};

/// Each variant updates φ, its estimate of ∂w/∂step, from the previous input and error.
struct MathewsOptions : LmsRule {
  static constexpr About about{"vslms-mathews", "VSLMSMathews",
                               "Variable-step LMS, by the last gradient",
                               "Mathews, Xie, A stochastic gradient adaptive filter with gradient "
                               "adaptive step size, IEEE TSP 41(6), 1993"};
  double meta_step = 0;

  void describe(Fields& field, double scale = 1e-3) {
    constexpr Guess kUnit = follows::quantity("1/((mean ‖x‖²)² · mean y²)", [](const Survey& s) {
      return 1 / (squared(s.energy) * s.target_power);
    });
    field("step", step, above(0), "Learning rate at the start", 0.05 * follows::kInverseEnergy);
    field("meta-step", meta_step, at_least(0), "Learning rate of the step", scale * kUnit);
  }
  template <Scalar T>
  void fade(Output<T> phi, Input<T> /*previous*/, double /*rate*/) const {
    std::ranges::fill(phi, T{});
  }
};

struct AngOptions : MathewsOptions {
  static constexpr About about{"vslms-ang", "VSLMSAng",
                               "Variable-step LMS, by a fading sum of gradients",
                               "Ang, Farhang-Boroujeny, A new class of gradient adaptive step-size "
                               "LMS algorithms, IEEE TSP 49(4), 2001"};
  double forget = 0.9;

  void describe(Fields& field) {
    MathewsOptions::describe(field, 1e-4);
    field("forget", forget, at_least(0).below(1), "Forgetting factor of that sum");
  }
  template <Scalar T>
  void fade(Output<T> phi, Input<T> /*previous*/, double /*rate*/) const {
    simd::scale<T>(phi, RealOf<T>(forget));
  }
};

struct BenvenisteOptions : MathewsOptions {
  static constexpr About about{
      "vslms-benveniste", "VSLMSBenveniste", "Variable-step LMS, by the exact derivative",
      "Benveniste, Métivier, Priouret, Adaptive Algorithms and Stochastic Approximations, 1990"};

  void describe(Fields& field) { MathewsOptions::describe(field, 2e-5); }
  template <Scalar T>
  void fade(Output<T> phi, Input<T> previous, double rate) const {
    simd::add_conjugate<T>(phi, RealOf<T>(-rate) * simd::dot<T>(previous, phi), previous);
  }
};

/// LMS whose step η descends the squared error: η += meta-step·e·φᵀx
template <Scalar T, class Variant>
class VariableStepLms final : public RememberingFilter<T> {
  using RememberingFilter<T>::previous_;

 public:
  using Options = Variant;
  static constexpr About about = Options::about;

  VariableStepLms(Index dim, const Options& options)
      : RememberingFilter<T>(dim), options_(options), rate_(options.step), phi_(dim) {}

  T update(Input<T> x, T y) override {
    const T estimate = this->estimate(x);
    const T error = y - estimate;
    options_.template fade<T>(phi_, previous_, rate_);
    simd::add_conjugate<T>(phi_, this->previous_value_, previous_);
    rate_ +=
        options_.meta_step * std::real(conjugate(Wide<T>(error)) * Wide<T>(simd::dot<T>(x, phi_)));
    simd::add_conjugate<T>(this->w_, RealOf<T>(rate_) * error, x);
    this->remember(x, error);
    return estimate;
  }

  void state(Archive& archive) override {
    RememberingFilter<T>::state(archive);
    archive("rate", rate_);
    archive("derivative", phi_);
  }

 private:
  Options options_;
  double rate_;
  Vector<T> phi_;
};

template <Scalar T>
using VslmsMathews = VariableStepLms<T, MathewsOptions>;
template <Scalar T>
using VslmsAng = VariableStepLms<T, AngOptions>;
template <Scalar T>
using VslmsBenveniste = VariableStepLms<T, BenvenisteOptions>;

}  // namespace kadapt
