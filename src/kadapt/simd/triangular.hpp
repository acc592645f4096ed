#pragma once

#include "kadapt/core/types.hpp"

/// Operations on a lower-triangular factor L of `size` rows.
///
/// L is stored in panels of eight rows, each panel column by column, so that appending a row moves
/// nothing and every operation reads memory in order. The diagonal holds reciprocals; entries above
/// it, and rows past the end of the last panel, are 0. Vectors are padded to whole panels.
namespace kadapt::simd {

inline constexpr Index kPanel = 8;

constexpr Index triangle_offset(Index row, Index column) {
  const Index panel = row / kPanel;
  return panel * (panel + 1) / 2 * kPanel * kPanel + column * kPanel + row % kPanel;
}

constexpr Index triangle_storage(Index size) { return triangle_offset(round_up(size, kPanel), 0); }

/// Coordinates j and j + 1 become (c·a + s·b, c·b − s·a).
template <Real R>
struct Rotation {
  R c;
  R s;
};

/// x ← L⁻¹·x
template <Real R>
void solve_lower(const R* factor, Index size, R* x);

/// x ← L⁻ᵀ·x
template <Real R>
void solve_upper(const R* factor, Index size, R* x);

/// b ← L⁻¹·b for the b.count leading rows of L. The rows of b are padded to whole vectors.
template <Real R>
void solve_lower_columns(const R* factor, const Grid<R>& b);

/// Factors the upper triangle of a small matrix in place, as s = Uᵀ·U with reciprocals on the
/// diagonal. Stops before the first row whose squared pivot is not above its entry of `floors`, and
/// returns the number of rows done. The rows of s are padded to whole vectors.
template <Real R>
Index factor_corner(const Grid<R>& s, const R* floors);

/// b ← U⁻ᵀ·b for the U that `factor_corner` left, over the b.count leading rows.
template <Real R>
void solve_corner_columns(const Rows<R>& corner, const Grid<R>& b);

/// Removes one row and column from the matrix L·Lᵀ, and restores the triangle by rotating pairs of
/// columns. Writes the rotations of columns (row, row + 1) … (size − 2, size − 1).
template <Real R>
void remove_row(R* factor, Index size, Index row, Rotation<R>* rotations);

}  // namespace kadapt::simd
