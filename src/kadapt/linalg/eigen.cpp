#include "kadapt/linalg/eigen.hpp"

#include <Eigen/Eigenvalues>
#include <Eigen/LU>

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

bool solve_indefinite(Rows<double> a, Grid<double> b) {
  using View = Eigen::Map<const Eigen::MatrixXd, 0, Eigen::OuterStride<>>;
  const Eigen::PartialPivLU<Eigen::MatrixXd> factors(
      View(a.data, a.dim, a.count, Eigen::OuterStride<>(a.stride)));
  for (Index i = 0; i < b.count; ++i) {
    Eigen::Map<Eigen::VectorXd> row(b[i].data(), b.dim);
    row = factors.solve(Eigen::VectorXd(row));
    if (!row.allFinite()) return false;
  }
  return true;
}

template Spectrum<double> eigen_decompose(Rows<double>);
template Spectrum<std::complex<double>> eigen_decompose(Rows<std::complex<double>>);

}  // namespace kadapt
