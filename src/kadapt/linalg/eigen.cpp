#include "kadapt/linalg/eigen.hpp"

#include <Eigen/Eigenvalues>

#include "kadapt/core/errors.hpp"

namespace kadapt {

// One instantiation of Eigen serves both types: it is slow to compile.
template <Scalar T>
Spectrum<T> eigen_decompose(Rows<T> matrix) {
  const Index n = matrix.count;
  Eigen::MatrixXcd dense(n, n);
  for (Index i = 0; i < n; ++i) {
    for (Index j = 0; j < n; ++j) dense(i, j) = matrix[i][j];
  }
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXcd> solver(dense);
  if (solver.info() != Eigen::Success) throw DataError("the eigenvalues could not be found");
  Spectrum<T> spectrum{{solver.eigenvalues().begin(), solver.eigenvalues().end()}, Matrix<T>(n, n)};
  for (Index i = 0; i < n; ++i) {
    for (Index j = 0; j < n; ++j) {
      if constexpr (Complex<T>) {
        spectrum.vectors[i][j] = solver.eigenvectors()(j, i);
      } else {
        spectrum.vectors[i][j] =
            solver.eigenvectors()(j, i).real();  // real data stay real throughout
      }
    }
  }
  return spectrum;
}

template Spectrum<double> eigen_decompose(Rows<double>);
template Spectrum<std::complex<double>> eigen_decompose(Rows<std::complex<double>>);

}  // namespace kadapt
