#pragma once

#include "kadapt/pipeline/auto/screening.hpp"
#include "kadapt/pipeline/auto/trial.hpp"

namespace kadapt::search {

/// The most linear taps that a search picks.
inline constexpr Index kMostTaps = 224;

/// What the user has left open.
struct Freedom {
  /// Taps that were given; the linear part has them all.
  TapSet given;
  /// For each signal, whether its lags are to be found.
  std::vector<bool> open;

  bool allows(Tap tap, Index target) const {
    return open[tap.signal] ? tap.lag >= (tap.signal == target ? 1 : 0) : contains(given, tap);
  }
};

struct LagChoice {
  TapSet linear;
  /// The linear taps, those that explain most first.
  std::vector<Tap> strongest;
  /// Taps on which the residual depends in some other way, the likeliest first.
  std::vector<Tap> suspects;
};

/// Finds the taps that a linear filter needs, at any delay, beside the kernel part of `previous`.
LagChoice find_lags(const Excerpt& excerpt, const Freedom& freedom, const Candidate& previous);

}  // namespace kadapt::search
