#pragma once

#include <vector>

#include "kadapt/core/archive.hpp"
#include "kadapt/core/matrix.hpp"
#include "kadapt/simd/triangular.hpp"

namespace kadapt {

using simd::Rotation;

/// The lower-triangular L of A = L·Lᵀ, which can gain and lose rows at a cost of O(size²).
template <Real R>
class Cholesky {
 public:
  Index size() const { return size_; }
  R operator()(Index row, Index column) const {
    const R stored = values_[simd::triangle_offset(row, column)];
    return row == column ? 1 / stored : stored;
  }

  /// Factors a + ridge·I, reading its upper triangle. Stops before the first row whose squared
  /// pivot is at most `tolerance` times its diagonal entry; `size()` then tells how far it got.
  void factor(Rows<R> a, R ridge = 0, R tolerance = 0);

  /// Adds the row (z, pivot): A gains the column L·z and the diagonal entry ‖z‖² + pivot².
  void append(Input<R> z, R pivot);

  /// Removes row and column `row` of A. A vector in the coordinates L⁻¹·k follows by taking the
  /// returned rotations, from coordinate `row` on, and dropping its last entry.
  Input<Rotation<R>> remove(Index row);

  /// L ← factor·L
  void scale(R factor);

  /// Keeps the factor of the leading `size` rows of A.
  void truncate(Index size);

  /// x ← L⁻¹·x, x ← L⁻ᵀ·x and x ← A⁻¹·x. A complex x is solved part by part.
  void solve_lower(Vector<R>& x) const;
  void solve_upper(Vector<R>& x) const;
  void solve_lower(Vector<std::complex<R>>& x) const;
  void solve_upper(Vector<std::complex<R>>& x) const;
  template <Scalar T>
  void solve(Vector<T>& x) const {
    solve_lower(x);
    solve_upper(x);
  }

  /// b ← L⁻¹·b for many columns at once. The rows of b are padded to whole vectors.
  void solve_columns(Grid<R> b) const { simd::solve_lower_columns<R>(values_.data(), b); }

  /// x ← Lᵀ·x
  template <Scalar T>
  void multiply_upper(Output<T> x) const {
    for (Index j = 0; j < size_; ++j) {
      x[j] *= RealOf<T>((*this)(j, j));
      for (Index i = j + 1; i < size_; ++i) x[j] += RealOf<T>((*this)(i, j)) * x[i];
    }
  }

  void state(Archive& archive, Index size);

 private:
  void grow_to(Index size);

  Vector<R> values_;
  Index size_ = 0;
  // Scratch
  Vector<R> border_;
  Matrix<R> corner_;
  Vector<R> floors_;
  std::vector<Rotation<R>> rotations_;
};

/// Takes `values` through the rotations that `Cholesky::remove` returned.
template <class T, Real R>
void rotate_pairs(Output<T> values, Input<Rotation<R>> rotations) {
  using Part = RealOf<T>;
  for (Index j = 0; const auto [c, s] : rotations) {
    const T first = values[j];
    values[j] = Part(c) * first + Part(s) * values[j + 1];
    values[j + 1] = Part(c) * values[j + 1] - Part(s) * first;
    ++j;
  }
}

}  // namespace kadapt
