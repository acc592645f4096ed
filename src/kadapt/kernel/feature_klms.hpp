#pragma once

#include "kadapt/linear/decorrelated_lms.hpp"
#include "kadapt/linear/lms.hpp"
#include "kadapt/parts/fourier_map.hpp"
#include "kadapt/parts/nystrom_map.hpp"

namespace kadapt {

/// A kernel filter in fixed memory: kernel features feeding a linear rule.
template <Scalar T, class Map, class Rule, class Variant>
class FeatureFilter final : public Mapped<T> {
 public:
  using Options = Variant;
  static constexpr About about = Options::about;

  FeatureFilter(Index dim, const Options& options)
      : Mapped<T>(std::make_unique<Map>(dim, options.map),
                  [&](Index width) { return std::make_unique<Rule>(width, options.rule); }) {}
};

/// Kernel features have ‖z‖² ≤ 1, so LMS on them is stable for any step below 2.
struct NysKlmsOptions {
  static constexpr About about{"nys-klms", "NysKLMS", "Kernel LMS on Nyström features",
                               "After: Kernel least mean square based on the Nyström method, "
                               "Circuits Syst. Signal Process., 2019; the recursion is ours"};
  NystromOptions map;
  LmsRule rule{.step = 0.5};

  void describe(Fields& field) {
    field("step", rule.step, above(0).below(2), "Share of each error learned");
    map.describe(field);
  }
};

struct NysDklmsOptions {
  static constexpr About about{"nys-dklms", "NysDKLMS",
                               "Decorrelated kernel LMS on Nyström features",
                               "Our combination of dklms and nys-klms"};
  NystromOptions map;
  DecorrelatedLmsOptions rule;

  void describe(Fields& field) {
    rule.Decorrelation::describe(field);
    map.describe(field);
  }
};

struct RffKlmsOptions {
  static constexpr About about{"rff-klms", "RFFKLMS", "Kernel LMS on random Fourier features",
                               "Singh, Ahuja, Moulin, Online learning with kernels: overcoming the "
                               "growing sum problem, IEEE MLSP, 2012"};
  FourierOptions map;
  LmsRule rule{.step = 0.5};

  void describe(Fields& field) {
    field("step", rule.step, above(0).below(2), "Share of each error learned");
    map.describe(field);
  }
};

template <Scalar T>
using NysDklms = FeatureFilter<T, NystromMap<T>, DecorrelatedLms<T>, NysDklmsOptions>;
template <Scalar T>
using RffKlms = FeatureFilter<T, FourierMap<T>, Lms<T>, RffKlmsOptions>;
template <Scalar T>
using NysKlms = FeatureFilter<T, NystromMap<T>, Lms<T>, NysKlmsOptions>;

}  // namespace kadapt
