#pragma once

#include "kadapt/linear/error_rules.hpp"
#include "kadapt/linear/least_squares_filter.hpp"

namespace kadapt {

/// The Kalman filter for weights that follow w ← decay·w + noise of variance drift.
template <Scalar T>
class Kalman final : public LeastSquaresFilter<T> {
 public:
  struct Options {
    double decay = 1;
    double drift = 0;
    double noise = 1;
    double prior = 1;

    void describe(Fields& field) {
      field("decay", decay, between(0.1, 1), "State transition factor");
      field("drift", drift, at_least(0), "Variance that each weight gains per step",
            1e-6 * follows::kWeightPower);
      field("noise", noise, above(0), "Variance of the noise", 0.01 * follows::kTargetPower);
      field("prior", prior, above(0), "Variance of each weight at the start; 1 if noise is set",
            field.given("noise") ? std::nullopt : std::optional(100 * follows::kWeightPower));
    }
  };
  static constexpr About about{"kalman", "Kalman", "Kalman filter on the weights",
                               "Kalman, A new approach to linear filtering and prediction "
                               "problems, J. Basic Eng. 82(1), 1960"};

  Kalman(Index dim, const Options& options)
      : LeastSquaresFilter<T>(
            dim, options.prior,
            {squared(options.decay), options.drift, options.decay, options.noise}) {}
};

/// w += step·e·R⁻¹·x, with R ← forget·R + (1 − forget)·x·xᵀ. That is RLS with its gain multiplied
/// by step/(1 − forget), and it has the same guards.
template <Scalar T>
class LmsNewton final : public LeastSquaresFilter<T> {
 public:
  struct Options {
    double step = 0;
    double forget = 0;
    double reg = 1;

    void describe(Fields& field) {
      constexpr Guess kMemory = follows::quantity(
          "1 − 0.02/inputs", [](const Survey& s) { return 1 - 0.02 / double(s.dim); });
      field("step", step, above(0).below(2), "Learning rate", 0.03 * follows::kPerInput);
      field("forget", forget, at_least(0.01).below(1),
            "Forgetting factor of the correlation matrix R", kMemory);
      field("reg", reg, above(0), "R at the start, as a multiple of I", 0.1 * follows::kInputPower);
    }
  };
  static constexpr About about{"lms-newton", "LMSNewton", "LMS-Newton", kDiniz2008};

  LmsNewton(Index dim, const Options& options)
      : LeastSquaresFilter<T>(
            dim, (1 - options.forget) / options.reg,
            {.decay = 1 / options.forget, .step = options.step / (1 - options.forget)}) {}
};

}  // namespace kadapt
