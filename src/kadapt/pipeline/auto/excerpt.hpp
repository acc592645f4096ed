#pragma once

#include <compare>
#include <vector>

#include "kadapt/core/matrix.hpp"

namespace kadapt::search {

/// One lag of one signal. The target is the last signal.
struct Tap {
  Index signal;
  Index lag;

  // NOLINTNEXTLINE(modernize-use-nullptr): version 14 sees a pointer in the defaulted body
  auto operator<=>(const Tap&) const = default;
};

/// In order, and without repeats.
using TapSet = std::vector<Tap>;

TapSet joined(TapSet taps, const TapSet& more);
TapSet without(TapSet taps, Tap tap);
bool contains(const TapSet& taps, Tap tap);
Index depth_of(const TapSet& taps);

/// Positions in an excerpt, in order.
using Times = std::vector<Index>;

/// The stretch of a stream that a search looks at, each signal standardised. A complex signal is
/// two planes of real values.
class Excerpt {
 public:
  /// `raw` has a row for each time, with NaN for a value that is not to be used. Rows before
  /// `first` serve only as the past of later ones.
  Excerpt(Rows<double> raw, Index parts, Index first, bool standardise);

  Index parts() const { return parts_; }
  Index signals() const { return planes_.count() / parts_; }
  Index target() const { return signals() - 1; }
  Index first() const { return first_; }
  Index end() const { return planes_.dim(); }
  Index size() const { return end() - first_; }
  Input<double> plane(Index signal, Index part) const { return planes_[signal * parts_ + part]; }

  double variance(Index signal) const { return variances_[signal]; }
  /// What the target was divided by.
  double target_scale() const { return target_scale_; }

  /// The latest `most` times that have `depth` rows before them, and no gap in the nearest
  /// `clean_depth` of those. Stretches where the target is all but still are passed over.
  Times times(Index depth, Index clean_depth, Index most) const;

  /// A row of these taps, in this order, for each time.
  Matrix<double> gather(const std::vector<Tap>& taps, Input<Index> times) const;
  Matrix<double> targets(Input<Index> times) const { return gather({{target(), 0}}, times); }

 private:
  void mark_still_stretches();

  Index parts_;
  Index first_;
  Matrix<double> planes_;
  std::vector<double> variances_;
  double target_scale_ = 1;
  /// How many whole rows end at each time.
  std::vector<Index> whole_run_;
  std::vector<bool> still_;
};

}  // namespace kadapt::search
