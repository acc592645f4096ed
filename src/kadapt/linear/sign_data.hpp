#pragma once

#include "kadapt/linear/error_rules.hpp"
#include "kadapt/simd/elementwise.hpp"

namespace kadapt {

/// w += gain·sign(x), with the gain of a gradient rule. A complex input has a sign for each part.
template <Scalar T, class Rule>
class SignDataFilter final : public LinearFilter<T> {
 public:
  using Options = Rule;
  static constexpr About about = Rule::about;

  SignDataFilter(Index dim, const Rule& rule) : LinearFilter<T>(dim), rule_(rule), signs_(dim) {}

  T update(Input<T> x, T y) override {
    const T estimate = this->estimate(x);
    const RealOf<T> energy = Rule::kNormalised ? simd::energy<T>(x) : 0;
    simd::signs<RealOf<T>>(as_real(Output<T>(signs_)), as_real(x));
    simd::add_conjugate<T>(this->w_, rule_.gain(y - estimate, energy), signs_);
    return estimate;
  }

 private:
  Rule rule_;
  Vector<T> signs_;
};

inline constexpr std::string_view kLucky1966 =
    "Lucky, Techniques for adaptive equalization of digital communication systems, Bell Syst. "
    "Tech. J. 45(2), 1966";

struct SignDataRule : LmsRule {
  static constexpr About about{"sign-data-lms", "SignDataLMS", "LMS on the signs of the inputs",
                               kDiniz2008};

  void describe(Fields& field) {
    constexpr Guess kUnit = follows::quantity(
        "1/(inputs · rms xᵢ)", [](const Survey& s) { return std::sqrt(s.power()) / s.energy; });
    field("step", step, above(0), "Learning rate", 0.1 * kUnit);
  }
};

struct SignSignRule : SignErrorRule {
  static constexpr About about{"sign-sign-lms", "SignSignLMS",
                               "LMS on the signs of both error and inputs", kLucky1966};

  void describe(Fields& field) {
    constexpr Guess kUnit = follows::quantity("rms y / (inputs · rms xᵢ)", [](const Survey& s) {
      return s.target_rms() * std::sqrt(s.power()) / s.energy;
    });
    field("step", step, above(0), "Learning rate", 0.02 * kUnit);
  }
};

struct SignSignNormalisedRule {
  static constexpr About about{"sign-sign-nlms", "SignSignNLMS",
                               "Sign-sign LMS, divided by the input's energy", kLucky1966};
  static constexpr bool kNormalised = true;
  double step = 0;
  double eps = 0;

  void describe(Fields& field) {
    constexpr Guess kUnit = follows::quantity(
        "rms y · rms xᵢ", [](const Survey& s) { return s.target_rms() * std::sqrt(s.power()); });
    field("step", step, above(0), "Learning rate", 0.03 * kUnit);
    field("eps", eps, at_least(0), "Guard against a faint input", follows::kEnergy);
  }
  template <Scalar T, Real R>
  T gain(T error, R energy) const {
    return ratio(R(step), R(eps) + energy) * sign(error);
  }
};

template <Scalar T>
using SignDataLms = SignDataFilter<T, SignDataRule>;
template <Scalar T>
using SignSignLms = SignDataFilter<T, SignSignRule>;
template <Scalar T>
using SignSignNlms = SignDataFilter<T, SignSignNormalisedRule>;

}  // namespace kadapt
