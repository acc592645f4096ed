#pragma once

#include "kadapt/core/fields.hpp"
#include "kadapt/simd/kernels.hpp"

namespace kadapt {

using simd::Profile;

/// For each point of a block, the squared distance to its nearest centre and that centre's number.
/// Both arrays are padded to whole vectors.
template <Real R>
struct NearestTracker {
  R* distance = nullptr;
  R* centre = nullptr;
  /// The number of the first centre in the next table.
  Index first = 0;
};

/// The similarity κ(a, b) of two inputs.
struct Kernel {
  Profile profile = Profile::gaussian;
  double sigma = 1;
  Index degree = 3;
  double offset = 1;

  void describe(Fields& field);

  bool radial() const { return shape().radial(); }
  simd::Shape shape() const { return {profile, 1 / (sigma * sigma), offset, degree}; }

  template <Real R>
  R operator()(Input<R> a, Input<R> b) const;

  /// κ(x, x)
  template <Real R>
  R self(Input<R> x) const {
    return radial() ? R(1) : (*this)(x, x);
  }

  /// tableᵢⱼ = κ(rowsᵢ, column j of `columns`). Both have rows padded to whole vectors. With a
  /// tracker, also finds the nearest of `rows` to each column.
  template <Real R>
  void tabulate(Grid<R> table, Rows<R> rows, Rows<R> columns, NearestTracker<R> nearest = {}) const;

  /// A table of this size stays in the first-level cache, in whole strips on every instruction set.
  static constexpr Index kTableRows = 24;
  static constexpr Index kTableColumns = 48;

  /// sums += weightsᵀ·table, for the table of `tabulate` with at most `kTableColumns` columns.
  template <Real R>
  void add_sums(Grid<R> sums, Rows<R> rows, Rows<R> weights, Rows<R> columns,
                NearestTracker<R> nearest = {}) const;
};

/// The median distance between distinct rows, from a sample of them; 1 if there are none.
template <Real R>
double median_distance(Rows<R> x);

}  // namespace kadapt
