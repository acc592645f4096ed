#pragma once

#include "kadapt/kernel/hybrid.hpp"
#include "kadapt/pipeline/auto/excerpt.hpp"

namespace kadapt::search {

/// A model that the search may choose: `hybrid` or, with no kernel taps, a linear filter.
struct Candidate {
  TapSet linear{};
  TapSet kernel{};
  Kernel shape{};
  /// The width over the root of the kernel inputs' total variance; 0 leaves `shape.sigma` as it is.
  double width = 1.5;
  Index budget = 0;
  double reg = 1e-3;
  /// The variance that each weight gains per row, over the noise's; 0 for a fixed system.
  double drift = 0;
  /// If positive, a linear filter forgets exponentially instead, at this rate: 1 − forget.
  double fading = 0;
  /// The linear tap whose phase is taken out; its signal is -1 if none.
  Tap phase{-1, 0};
  /// Whether a complex linear filter weighs the two parts of an input separately.
  bool widely_linear = false;
  /// The mean squared error of its trial.
  double error = kInfinity;

  bool tracks() const { return drift > 0 || fading > 0; }
  Index depth() const { return std::max(depth_of(linear), depth_of(kernel)); }
  /// The options of the `hybrid` that this is, for rows of the linear taps and then the kernel's.
  HybridOptions options(Index parts) const;
};

/// What a trial may change.
struct Latitude {
  bool reg = true;
  bool budget = false;
  bool drift = false;
};

/// Scores a candidate on these times, and returns it with its error, its actual kernel width and
/// the best of whatever it may change. A fixed system is scored by cross-validation over stretches
/// of time; one that is tracked, by running the filter.
Candidate try_out(const Excerpt& excerpt, Candidate candidate, const Times& times,
                  Latitude latitude);

/// The kernel's share of a fit to these times; a row for each.
Matrix<double> kernel_part(const Excerpt& excerpt, Candidate candidate, const Times& times);

/// The share of a fixed model's error that remains if a linear filter tracks it. The filter's
/// weights are some rows old, so that it gains from drift and not from errors that merely resemble
/// their neighbours.
double tracked_share(const Excerpt& excerpt, Candidate candidate, const Times& times);

}  // namespace kadapt::search
