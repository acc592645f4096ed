#pragma once

#include "kadapt/pipeline/auto/excerpt.hpp"

namespace kadapt::search {

/// The lags that may be used: of each signal, from `low` to `high`; none if `high` is less.
struct Reach {
  std::vector<Index> low;
  std::vector<Index> high;

  bool allows(Tap tap) const { return tap.lag >= low[tap.signal] && tap.lag <= high[tap.signal]; }
};

struct Lead {
  Tap tap;
  /// In standard deviations of what chance would give.
  double score;
  /// Whether the dependence is one that a fixed linear filter could use.
  bool linear;
};

/// The taps on which `residuals` (a row for each part) still seem to depend, strongest first.
///
/// Three correlations are taken at every lag in reach: of the residual with the signal, with its
/// square, and of their magnitudes. The last also reveals products, and gains that vary.
std::vector<Lead> screen(const Excerpt& excerpt, const Times& times, Rows<double> residuals,
                         const Reach& reach, bool nonlinear);

}  // namespace kadapt::search
