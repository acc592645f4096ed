#pragma once

#include "kadapt/core/matrix.hpp"

/// Dense decompositions, far from any per-sample path.
namespace kadapt {

template <Scalar T>
struct Spectrum {
  /// In increasing order.
  std::vector<double> values;
  /// Row i belongs to value i.
  Matrix<T> vectors;
};

/// Of a Hermitian matrix. T is double or complex<double>.
template <Scalar T>
Spectrum<T> eigen_decompose(Rows<T> matrix);

/// b ← b·a⁻¹ for a symmetric a that need not be definite. Returns false if a is singular.
bool solve_indefinite(Rows<double> a, Grid<double> b);

}  // namespace kadapt
