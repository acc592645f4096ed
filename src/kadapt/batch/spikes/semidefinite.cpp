#include "kadapt/batch/spikes/solvers.hpp"
#include "kadapt/core/errors.hpp"
#include "kadapt/core/interrupt.hpp"
#include "kadapt/linalg/eigen.hpp"
#include "kadapt/linalg/small_system.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt::spikes {
namespace {

using Number = std::complex<double>;
constexpr double kProximalStep = 0.1;

/// The nearest positive semidefinite matrix.
Matrix<Number> without_negative_part(const Matrix<Number>& matrix) {
  const Spectrum<Number> spectrum = eigen_decompose(matrix.grid());
  Matrix<Number> result(matrix.count(), matrix.count());
  for (Index k = 0; k < matrix.count(); ++k) {
    for (Index i = 0; spectrum.values[k] > 0 && i < matrix.count(); ++i) {
      simd::add_conjugate<Number>(result[i], spectrum.values[k] * spectrum.vectors[k][i],
                                  spectrum.vectors[k]);
    }
  }
  return result;
}

/// Makes [[Q, p], [pᴴ, 1]] meet the constraints on Q's diagonals, and draws p towards `target`.
void constrain(Matrix<Number>& z, Input<Number> target) {
  const Index n = std::ssize(target);
  for (Index lag = 0; lag < n; ++lag) {
    // Rounding in the imaginary parts of the diagonal would double with each iteration.
    for (Index i = 0; lag == 0 && i < n; ++i) z[i][i].imag(0);
    Number excess = lag == 0 ? -1 : 0;
    for (Index i = 0; i + lag < n; ++i) excess += z[i][i + lag];
    for (Index i = 0; i + lag < n; ++i)
      z[i + lag][i] = std::conj(z[i][i + lag] -= excess / double(n - lag));
  }
  for (Index i = 0; i < n; ++i)
    z[n][i] =
        std::conj(z[i][n] = (z[i][n] + kProximalStep / 2 * target[i]) / (1 + kProximalStep / 2));
  z[n][n] = 1;
}

/// The spikes lie where the dual polynomial touches ±1; their amplitudes then follow linearly.
void read_off_spikes(Blasso& problem, Input<Number> dual) {
  const Blasso certificate{problem.measurement, as_real(dual)};
  Spikes found = certificate.peaks(1 - 1e-2);
  Blasso distinct{problem.measurement, problem.y, 0, false, false, found};
  distinct.merge(1e-3);
  found = distinct.spikes;
  for (bool consistent = false; !consistent;) {
    Matrix<double> atoms(std::ssize(found), std::ssize(problem.y));
    Vector<double> amplitudes;
    for (Index i = 0; i < atoms.count(); ++i) {
      problem.measurement.atoms(found[i].position, problem.measurement.whole(),
                                atoms.grid().rows(i, 1));
      amplitudes.push_back(simd::dot<double>(atoms[i], problem.y) -
                           problem.penalty * sign(found[i].amplitude));
    }
    SmallSystem<double>().solve(
        [&](Index i, Index j) { return simd::dot<double>(atoms[i], atoms[j]); }, 0, amplitudes);
    // A peak that only comes near ±1 gets an amplitude of the wrong sign.
    for (Index i = 0; i < atoms.count(); ++i)
      found[i].amplitude = amplitudes[i] * found[i].amplitude > 0 ? amplitudes[i] : 0;
    consistent = std::erase_if(found, [](const Spike& spike) { return spike.amplitude == 0; }) == 0;
  }
  problem.spikes = found;
  problem.recompute_residual();
}

}  // namespace

void semidefinite(Blasso& problem, double tolerance, Index most) {
  constexpr Index kMostCoefficients = 129;
  constexpr Index kStepsPerCheck = 250;
  if (problem.measurement.is_local() || problem.positive)
    throw UsageError("the semidefinite solver is for Fourier measurements with signed amplitudes");
  const Index n = std::ssize(problem.y) / 2;
  require_within_limit("coefficients for the semidefinite solver", n, kMostCoefficients);
  Vector<Number> target(n);
  for (Index i = 0; i < n; ++i) {  // real amplitudes see only the conjugate-symmetric part
    target[i] = Number(problem.y[2 * i] + problem.y[2 * (n - 1 - i)],
                       problem.y[2 * i + 1] - problem.y[2 * (n - 1 - i) + 1]) /
                (2 * problem.penalty);
  }

  Matrix<Number> y(n + 1, n + 1);
  Vector<Number> dual(n);
  while (problem.iterations < most) {
    stop_if_interrupted();
    const Matrix<Number> x = without_negative_part(y);
    Matrix<Number> z(n + 1, n + 1);
    for (Index i = 0; i <= n; ++i) {
      for (Index j = 0; j <= n; ++j) z[i][j] = 2.0 * x[i][j] - y[i][j];
    }
    constrain(z, target);
    for (Index i = 0; i <= n; ++i) {
      for (Index j = 0; j <= n; ++j) y[i][j] += z[i][j] - x[i][j];
    }
    ++problem.iterations;
    if (problem.iterations % kStepsPerCheck != 0 && problem.iterations < most) continue;
    for (Index i = 0; i < n; ++i) dual[i] = x[i][n];
    read_off_spikes(problem, dual);
    if (problem.peaks(problem.penalty * (1 + tolerance / 1000)).empty()) return;
  }
}

}  // namespace kadapt::spikes
