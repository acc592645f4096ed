#pragma once

#include <optional>

#include "kadapt/core/fields.hpp"

namespace kadapt {

/// The step of decorrelation LMS, from inner products alone, so that it serves plain vectors and
/// kernel features alike. With k = ⟨xₙ, xₙ₋₁⟩:
///
///     a = k / (‖xₙ₋₁‖² + eps)     q = ‖xₙ‖² + eps − a·k     w += (step·e / q)·(xₙ − a·xₙ₋₁)
///
/// eps is in both a and q, so part of xₙ survives when consecutive inputs nearly coincide.
struct Decorrelation {
  /// `both` also decorrelates the error. That makes it an NLMS step, which cannot diverge, but it
  /// tracks more slowly.
  enum class Form { direction, both };

  double step = 0.5;
  double eps = 0.1;
  Form form = Form::direction;

  void describe(Fields& field, std::optional<Guess> eps_guess = {}) {
    field("step", step, above(0).below(2), "Share of each error learned; keep it at most 1");
    field("eps", eps, above(0), "Limits the decorrelation; smaller is faster but noisier",
          eps_guess);
    field("form", form, {"direction", "both"}, "Decorrelate the direction, or the error too");
  }

  bool needs_previous_error() const { return form == Form::both; }

  template <Scalar T>
  struct Gains {
    T gain;   // step·e / q
    T share;  // a
  };

  /// `previous_error` is that of the previous sample under the current weights. For complex data,
  /// `product` is Σ xₙ·conj(xₙ₋₁), and the step is along the conjugate of the direction.
  template <Scalar T, Real R>
  Gains<T> gains(T error, T previous_error, R energy, R previous_energy, T product) const {
    const T share = product / (previous_energy + R(eps));
    const R rest = std::max(energy - std::real(share * conjugate(product)), R{}) + R(eps);
    if (form == Form::both) error -= share * previous_error;
    return {R(step) / rest * error, share};
  }
};

}  // namespace kadapt
