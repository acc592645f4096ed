#pragma once

#include "kadapt/linear/least_squares_filter.hpp"

namespace kadapt {

struct RlsOptions {
  double forget = 1;
  double reg = 1;
  bool on_features = false;

  void describe(Fields& field) {
    constexpr Guess kMemory =
        follows::quantity("1 − 1/max(1000, 50·inputs); 1 behind a map", [](const Survey& s) {
          return s.mapped ? 1 : 1 - 1 / std::max(1000.0, 50.0 * double(s.dim));
        });
    constexpr Guess kRidge = follows::quantity(
        "0.0001 × mean xᵢ²; 0.01 × mean ‖x‖² behind a map",
        [](const Survey& s) { return s.mapped ? 1e-2 * s.energy : 1e-4 * s.power(); });
    field("forget", forget, between(0.01, 1), "Forgetting factor; 1 forgets nothing", kMemory);
    field("reg", reg, above(0), "Ridge at the start: P = I/reg", kRidge);
    on_features = field.survey().mapped;
  }
};

/// g = P·x / (forget + xᵀ·P·x);  w += g·e;  P ← (P − g·xᵀ·P) / forget
///
/// It departs from that only where it would overflow: silent rows are not forgotten through, and no
/// variance grows without bound.
template <Scalar T>
class Rls final : public LeastSquaresFilter<T> {
 public:
  using Options = RlsOptions;
  static constexpr About about{"rls", "RLS", "Recursive least squares",
                               "Haykin, Adaptive Filter Theory, 3rd ed., ch. 13"};

  Rls(Index dim, const Options& options)
      : LeastSquaresFilter<T>(dim, 1 / options.reg, {.decay = 1 / options.forget}) {
    if (options.on_features) this->core_.covariance().hold_below_prior();
  }
};

}  // namespace kadapt
