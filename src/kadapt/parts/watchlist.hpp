#pragma once

#include "kadapt/parts/dictionary.hpp"

namespace kadapt {

/// A few inputs at which the value of a kernel expansion is kept up to date: the rows about to be
/// learned, or the last ones learned. Evaluating them together is what fills the vector registers.
template <Scalar T>
class Watchlist {
  using R = RealOf<T>;

 public:
  Watchlist(Index dim, Index capacity);

  /// Watches `points`, which must fit, and evaluates the whole expansion at them. A large
  /// dictionary is shared among threads, in pieces that do not depend on how many there are.
  void evaluate(Rows<R> points, const Dictionary<R>& centres, Input<T> weights, bool track_nearest);

  /// Watches one more point, or a new one in place `i`, where the value is known.
  void put(Index i, Input<R> point, T value);

  /// Points from `first()` up to `end()` are still watched.
  Index first() const { return first_; }
  Index end() const { return end_; }
  bool empty() const { return first_ == end_; }
  void drop_first() { ++first_; }

  T value(Index i) const;
  bool tracks_nearest() const { return tracking_; }
  Nearest nearest(Index i) const;

  /// Centre `i` has gained `weight`. If it is new, it may also be the nearest to some points.
  void add(const Dictionary<R>& centres, Index i, T weight, bool is_new);
  void scale(R factor);
  /// Centre `i` has gone: the points nearest to it no longer know their nearest.
  void forget_centre(Index i);

  void state(Archive& archive);

 private:
  /// Rows of a result: each part of the value, then the nearest centre's distance and number.
  static constexpr Index kDistance = kParts<T>;
  static constexpr Index kCentre = kParts<T> + 1;
  static constexpr Index kResultRows = kParts<T> + 2;

  void sweep(Grid<R> result, const Dictionary<R>& centres, Input<T> weights, Index from,
             Index to) const;

  Matrix<R> points_;  // by coordinate
  Matrix<R> results_;
  Vector<R> similarities_;
  Index first_ = 0;
  Index end_ = 0;
  bool tracking_ = false;
};

/// How many rows a kernel filter looks ahead.
inline constexpr Index kLookAhead = Kernel::kTableColumns;

}  // namespace kadapt
