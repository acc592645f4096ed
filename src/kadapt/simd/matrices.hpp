#pragma once

#include "kadapt/core/types.hpp"

/// Matrix products. The rows of the result and of the right factor are read and written in whole
/// vectors, so they must be padded, as those of a `Matrix` are. The left factor may be any view.
namespace kadapt::simd {

/// The number of columns that the products handle best: three vectors.
template <Real R>
Index strip_width();

/// c = a·b
template <Real R>
void multiply(const Grid<R>& c, const Rows<R>& a, const Rows<R>& b);

/// c += aᵀ·b
template <Real R>
void add_transposed_product(const Grid<R>& c, const Rows<R>& a, const Rows<R>& b);

/// cᵢⱼ = ‖aᵢ − column j of b‖². Subtracting first keeps it exact on data with an offset.
template <Real R>
void squared_distances(const Grid<R>& c, const Rows<R>& a, const Rows<R>& b);

/// to = fromᵀ. Neither needs padding.
template <Real R>
void transpose(const Grid<R>& to, const Rows<R>& from);

/// A symmetric matrix keeps, of row i, the columns from `first_kept(i)` on: its upper triangle, in
/// steps as wide as the widest vector.
template <Real R>
constexpr Index first_kept(Index row) {
  constexpr Index kStep = 64 / sizeof(R);
  return row / kStep * kStep;
}

/// c = s·b for a symmetric s.
template <Real R>
void multiply_symmetric(const Grid<R>& c, const Rows<R>& s, const Rows<R>& b);

/// y = s·x for a symmetric s. Both vectors are padded, x with zeros.
template <Real R>
void apply_symmetric(R* y, const Rows<R>& s, const R* x);

/// s = factor·(s − hᵀ·h) for a symmetric s.
template <Real R>
void downdate_symmetric(const Grid<R>& s, const Rows<R>& h, R factor);

/// s += hᵀ·h for a symmetric s.
template <Real R>
void add_gram(const Grid<R>& s, const Rows<R>& h);

}  // namespace kadapt::simd
