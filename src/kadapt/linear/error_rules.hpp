#pragma once

#include "kadapt/linear/lms.hpp"

/// LMS with some other function of the error in its place: w += g(e)·x.
namespace kadapt {

inline constexpr std::string_view kDiniz2008 =
    "Diniz, Adaptive Filtering: Algorithms and Practical Implementation, Springer, 2008";

/// g = step·e³
struct LmfRule {
  static constexpr About about{"lmf", "LMF", "Least mean fourth",
                               "Walach, Widrow, The least mean fourth (LMF) adaptive algorithm and "
                               "its family, IEEE Trans. Inf. Theory 30(2), 1984"};
  static constexpr bool kNormalised = false;
  double step = 0;

  void describe(Fields& field) {
    constexpr Guess kUnit = follows::quantity(
        "1/(mean ‖x‖² · mean y²)", [](const Survey& s) { return 1 / (s.energy * s.target_power); });
    field("step", step, above(0), "Learning rate", 0.015 * kUnit);
  }
  template <Scalar T, Real R>
  T gain(T error, R /*energy*/) const {
    return R(step) * squared(error) * error;
  }
};

/// g = step·e³ / (eps + ‖x‖²)
struct NlmfRule {
  static constexpr About about{"nlmf", "NLMF", "Normalised least mean fourth",
                               "Zerguine, Convergence behavior of the normalized least mean fourth "
                               "algorithm, Asilomar, 2000"};
  static constexpr bool kNormalised = true;
  double step = 0;
  double eps = 0;

  void describe(Fields& field) {
    field("step", step, above(0), "Learning rate", 0.05 * follows::kInverseTargetPower);
    describe_guard(field, eps);
  }
  template <Scalar T, Real R>
  T gain(T error, R energy) const {
    return ratio(R(step), R(eps) + energy) * squared(error) * error;
  }
};

/// g = step·gain·shape·exp(−gain·|e|^shape)·|e|^(shape − 1)·sign(e)
struct GmccRule {
  static constexpr About about{"gmcc", "GMCC", "Generalised maximum correntropy",
                               "Chen, Xing, Zhao, Zheng, Príncipe, Generalized correntropy for "
                               "robust adaptive filtering, IEEE TSP 64(13), 2016"};
  static constexpr bool kNormalised = false;
  double step = 0;
  double scale = 0;
  double shape = 2;

  void describe(Fields& field) {
    field("step", step, above(0), "Learning rate", 0.2 * follows::kWeightPower);
    field("shape", shape, between(1, 8), "Exponent of the error");
    Guess unit = 0.25 * follows::quantity("1/(rms y)^shape",
                                          [](const Survey& s) { return 1 / s.target_power; });
    unit.factor *= std::pow(field.survey().target_rms(), 2 - shape);
    field("gain", scale, above(0), "An error counts exp(−gain·|e|^shape) times", unit);
  }
  template <Scalar T, Real R>
  T gain(T error, R /*energy*/) const {
    const R power = R(scale) * (shape == 2 ? squared(error) : std::pow(magnitude(error), R(shape)));
    return ratio(R(step * shape) * power * std::exp(-power), squared(error)) * error;
  }
};

/// g = step·tanh(gain·e)
struct LlncoshRule {
  static constexpr About about{
      "llncosh", "LLNCOSH", "Least log-cosh",
      "Liu, Jiang, Robust adaptive filter with lncosh cost, Signal Processing 168, 2020"};
  static constexpr bool kNormalised = false;
  double step = 0;
  double scale = 0;

  void describe(Fields& field) {
    constexpr Guess kUnit =
        follows::quantity("1/rms y", [](const Survey& s) { return 1 / s.target_rms(); });
    field("step", step, above(0), "Learning rate", 0.04 * follows::kSignStep);
    field("gain", scale, above(0), "Errors beyond 1/gain all count alike", 3 * kUnit);
  }
  template <Scalar T, Real R>
  T gain(T error, R /*energy*/) const {
    return R(step) * std::tanh(R(scale) * magnitude(error)) * sign(error);
  }
};

/// g = step·sign(e)
struct SignErrorRule {
  static constexpr About about{"sign-error-lms", "SignErrorLMS", "LMS on the sign of the error",
                               kDiniz2008};
  static constexpr bool kNormalised = false;
  double step = 0;

  void describe(Fields& field) {
    field("step", step, above(0), "Learning rate", 0.02 * follows::kSignStep);
  }
  template <Scalar T, Real R>
  T gain(T error, R /*energy*/) const {
    return R(step) * sign(error);
  }
};

/// g = step·sign(e), and `gain` times that where |e| > margin.
struct DualSignRule : SignErrorRule {
  static constexpr About about{"dual-sign-lms", "DualSignLMS", "Sign-error LMS with two step sizes",
                               kDiniz2008};
  double margin = 0;
  double boost = 8;

  void describe(Fields& field) {
    field("step", step, above(0), "Learning rate for small errors", 0.005 * follows::kSignStep);
    field("margin", margin, at_least(0), "Errors beyond this are large", 0.2 * follows::kTargetRms);
    field("gain", boost, at_least(1), "How many times larger the step is for those");
  }
  template <Scalar T, Real R>
  T gain(T error, R /*energy*/) const {
    return R(magnitude(error) > R(margin) ? step * boost : step) * sign(error);
  }
};

/// g = step·e, with |e| rounded down to range·2⁻ᵏ for k from 0 to bits − 1, or else to `floor`.
struct PowerOfTwoRule {
  static constexpr About about{"power-of-two-lms", "PowerOfTwoLMS",
                               "LMS with the error rounded to a power of two", kDiniz2008};
  static constexpr bool kNormalised = false;
  double step = 0;
  double range = 1;
  Index bits = 16;
  double floor = 0;

  void describe(Fields& field) {
    field("step", step, above(0), "Learning rate", 0.1 * follows::kInverseEnergy);
    field("range", range, above(0), "The largest error that is represented",
          2 * follows::kTargetRms);
    field("bits", bits, between(1, 60), "Word length of the error");
    field("floor", floor, at_least(0), "What an error below the last bit counts as");
  }
  template <Scalar T, Real R>
  T gain(T error, R /*energy*/) const {
    int exponent = 0;  // one more than that of the power of two below
    const R size = magnitude(error) / R(range);
    std::frexp(size, &exponent);
    const R rounded = size >= 1             ? R(range)
                      : exponent + bits > 1 ? std::ldexp(R(range), exponent - 1)
                                            : R(floor);
    return R(step) * rounded * sign(error);
  }
};

/// The least step that brings |e| down to the margin; none if it is already there.
struct SetMembershipRule {
  static constexpr About about{"sm-nlms", "SMNLMS", "Set-membership NLMS", kDiniz2008};
  static constexpr bool kNormalised = true;
  double margin = 0;
  double eps = 0;

  void describe(Fields& field) {
    field("margin", margin, at_least(0),
          "Errors this small cause no update; about √5 times the noise", 0.1 * follows::kTargetRms);
    describe_guard(field, eps);
  }
  template <Scalar T, Real R>
  T gain(T error, R energy) const {
    return ratio(R(1), R(eps) + energy) * shrunk(error, R(margin));
  }
};

template <Scalar T>
using Lmf = GradientFilter<T, LmfRule>;
template <Scalar T>
using Nlmf = GradientFilter<T, NlmfRule>;
template <Scalar T>
using Gmcc = GradientFilter<T, GmccRule>;
template <Scalar T>
using Llncosh = GradientFilter<T, LlncoshRule>;
template <Scalar T>
using SignErrorLms = GradientFilter<T, SignErrorRule>;
template <Scalar T>
using DualSignLms = GradientFilter<T, DualSignRule>;
template <Scalar T>
using PowerOfTwoLms = GradientFilter<T, PowerOfTwoRule>;
template <Scalar T>
using SetMembershipNlms = GradientFilter<T, SetMembershipRule>;

}  // namespace kadapt
