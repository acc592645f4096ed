#pragma once

#include "kadapt/pipeline/auto/lag_search.hpp"

namespace kadapt::search {

/// What the user has settled, and the search must keep.
struct Constraints {
  Freedom lags;
  std::optional<TapSet> kernel{};
  Kernel shape{};
  bool fixed_width = false;
  std::optional<Index> budget{};
  std::optional<double> reg{};
  std::optional<double> forget{};
  bool fixed_phase = false;
  /// Whether the system is already known to keep changing.
  bool restless = false;
};

/// The best model for an excerpt, starting from the choice made on fewer rows.
Candidate find_model(const Excerpt& excerpt, const Constraints& constraints,
                     const Candidate& previous);

}  // namespace kadapt::search
