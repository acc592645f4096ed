#pragma once

#include "kadapt/kernel/coherence.hpp"
#include "kadapt/simd/elementwise.hpp"

namespace kadapt {

inline constexpr std::string_view kGao2013 =
    "Gao, Chen, Richard, Huang, Flamary, Kernel LMS algorithm with forward-backward splitting for "
    "dictionary learning, IEEE ICASSP, 2013";

struct Csl1Options : CoherenceOptions {
  static constexpr About about{"klms-csl1", "KLMSCSL1",
                               "Kernel LMS with an L1 penalty that prunes centres", kGao2013};
  static constexpr bool kAdaptive = false;
  double l1 = 0;
  double eps = 0;

  Csl1Options() {
    step = 0.1;
    coherence = 0.7;
  }
  void describe(Fields& field) {
    CoherenceOptions::describe(field);
    field("l1", l1, at_least(0), "Soft-threshold level of each step", 2e-5 * follows::kTargetRms);
  }
};

struct Csal1Options : Csl1Options {
  static constexpr About about{"klms-csal1", "KLMSCSAL1", "Kernel LMS with a reweighted L1 penalty",
                               kGao2013};
  static constexpr bool kAdaptive = true;

  void describe(Fields& field) {
    CoherenceOptions::describe(field);
    field("l1", l1, at_least(0), "Soft-threshold level, before reweighting",
          2e-6 * follows::kTargetPower);
    field("eps", eps, above(0), "Guard in the reweighting 1/(|α| + eps)",
          0.01 * follows::kTargetRms);
  }
};

/// α ← soft(α + step·e·k, level), and a centre whose weight reaches 0 goes.
template <Scalar T, class Variant>
class SparseKlms final : public SpreadingFilter<T> {
  using R = RealOf<T>;
  using KernelFilter<T>::f_;

 public:
  using Options = Variant;
  static constexpr About about = Options::about;

  SparseKlms(Index dim, const Options& options)
      : SpreadingFilter<T>(dim, options), options_(options) {}

  T update(Input<T> x, T y) override {
    const T estimate = f_.next(x);
    const bool seeded = Options::kAdaptive && f_.size() == 0;
    if (seeded) f_.append(y * ratio(R(1), f_.kernel().self(as_real(x))));
    const Index fresh = seeded ? -1 : admit_if_incoherent(f_, options_.coherence);

    levels_.assign(f_.size(), R(options_.l1));
    if constexpr (Options::kAdaptive) {
      simd::magnitudes<T>(levels_, f_.weights());
      simd::reciprocals<R>(levels_, levels_, R(options_.eps), R(options_.l1));
      if (fresh >= 0) levels_[fresh] = R(options_.l1);
    }
    if (!seeded)
      simd::add_weighted<T>(f_.free_weights(), R(options_.step) * (y - estimate),
                            f_.similarities());
    simd::shrink<T>(f_.free_weights(), levels_);
    while (f_.size() > 0 && f_.weights()[f_.lightest()] == T{}) f_.erase(f_.lightest());
    return estimate;
  }

 private:
  Options options_;
  Vector<R> levels_;
};

template <Scalar T>
using KlmsCsl1 = SparseKlms<T, Csl1Options>;
template <Scalar T>
using KlmsCsal1 = SparseKlms<T, Csal1Options>;

}  // namespace kadapt
