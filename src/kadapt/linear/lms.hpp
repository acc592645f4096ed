#pragma once

#include "kadapt/linear/gradient_filter.hpp"
#include "kadapt/parts/common_fields.hpp"

namespace kadapt {

/// w += step·e·x
struct LmsRule {
  static constexpr About about{"lms", "LMS", "Least mean squares",
                               "Widrow, Hoff, Adaptive switching circuits, IRE WESCON, 1960"};
  static constexpr bool kNormalised = false;

  double step = 0;

  void describe(Fields& field) {
    field("step", step, above(0), "Learning rate", 0.1 * follows::kInverseEnergy);
  }

  template <Scalar T, Real R>
  T gain(T error, R /*energy*/) const {
    return R(step) * error;
  }
};

/// w += step·e·x / (eps + ‖x‖²)
struct NlmsRule {
  static constexpr About about{
      "nlms", "NLMS", "Normalised LMS",
      "Nagumo, Noda, A learning method for system identification, IEEE TAC 12(3), 1967"};
  static constexpr bool kNormalised = true;

  double step = 0.3;
  double eps = 0;

  void describe(Fields& field) {
    field("step", step, above(0).below(2), "Share of each error learned");
    describe_guard(field, eps);
  }

  template <Scalar T, Real R>
  T gain(T error, R energy) const {
    return ratio(R(step), R(eps) + energy) * error;
  }
};

template <>
inline constexpr bool kProportional<LmsRule> = true;
template <>
inline constexpr bool kProportional<NlmsRule> = true;

template <Scalar T>
using Lms = GradientFilter<T, LmsRule>;
template <Scalar T>
using Nlms = GradientFilter<T, NlmsRule>;

}  // namespace kadapt
