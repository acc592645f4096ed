#pragma once

#include "kadapt/parts/dictionary.hpp"

namespace kadapt {

/// At the budget, a centre this many widths away stands in for an input: κ ≥ 0.97 for a Gaussian.
inline constexpr double kStandInDistance = 0.25;

/// Picks the centre that makes room in a full dictionary: the lightest of a few, taken in turn. A
/// new centre thus lasts a whole round, long enough for a new region to gather weight.
class Eviction {
 public:
  /// `weight(i)` is that of centre i, or infinity for one that must stay if any other can go.
  template <class Weight>
  Index choose(Index size, const Weight& weight) {
    constexpr Index kCandidates = 8;
    const Index candidates = std::clamp<Index>(size / kCandidates, 1, kCandidates);
    Index lightest = next_ % size;
    double least = kInfinity;
    for (Index tried = 0; tried < candidates || (least == kInfinity && tried < size); ++tried) {
      const Index i = next_ % size;
      next_ = i + 1;
      if (const double own = weight(i); own < least) {
        least = own;
        lightest = i;
      }
    }
    return lightest;
  }

  void state(Archive& archive) { archive("sweep", next_); }

 private:
  Index next_ = 0;
};

}  // namespace kadapt
