#pragma once

#include "kadapt/core/fields.hpp"
#include "kadapt/core/limits.hpp"

/// Options that mean the same in many filters.
namespace kadapt {

inline void describe_order(Fields& field, Index& order) {
  field("order", order, between(1, limits::kOrder), "Samples that each update reuses");
}

inline void describe_leak(Fields& field, double& leak, double step,
                          std::optional<Guess> guess = {}) {
  field("leak", leak, at_least(0), "Weights shrink by 1 − step·leak at each step", guess);
  const bool certain = !guess || (field.given("step") && field.given("leak"));
  Fields::require(!certain || step * leak <= 1, "step·leak must be at most 1");
}

/// The guard of a rule that divides by the input's energy.
inline void describe_guard(Fields& field, double& eps) {
  field("eps", eps, at_least(0), "Guard against a faint input", 0.01 * follows::kEnergy);
}

}  // namespace kadapt
