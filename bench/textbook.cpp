// Plain loops, laid out so that the compiler can vectorise every one, exponentials included.

#include <algorithm>
#include <array>
#include <cmath>

#include "peers.hpp"

namespace kadapt::bench::textbook {
namespace {

template <Real T>
T dot(const T* a, const T* b, Index n) {
  T sum = 0;
  for (Index i = 0; i < n; ++i) sum += a[i] * b[i];
  return sum;
}

template <Real T>
void add_scaled(T* __restrict to, T gain, const T* from, Index n) {
  for (Index i = 0; i < n; ++i) to[i] += gain * from[i];
}

/// Centres stored by coordinate.
template <Real T>
struct Centres {
  Centres(Index dim, Index most) : capacity(most), values(dim * most) {}

  void append(Input<T> x) {
    for (Index j = 0; j < std::ssize(x); ++j) values[j * capacity + size] = x[j];
    ++size;
  }
  void similarities(Input<T> x, T sigma, T* __restrict k) const {
    const Index m = size;
    std::fill_n(k, m, T{});
    for (Index j = 0; j < std::ssize(x); ++j) {
      const T* column = &values[j * capacity];
      const T coordinate = x[j];
      for (Index i = 0; i < m; ++i) k[i] += (column[i] - coordinate) * (column[i] - coordinate);
    }
    const T rate = -1 / (2 * sigma * sigma);
    for (Index i = 0; i < m; ++i) k[i] = std::exp(rate * k[i]);
  }

  Index capacity;
  Index size = 0;
  std::vector<T> values;
};

/// z = L⁻¹·k, by forward substitution a column at a time.
struct NystromFeatures {
  NystromFeatures(Index dim, Index most, double width)
      : centres(dim, most), factor(most * most), sigma(width) {}

  void compute(Input<double> x, double* z) {
    const Index m = centres.size;
    const Index stride = centres.capacity;
    centres.similarities(x, sigma, z);
    for (Index j = 0; j < m; ++j) {
      z[j] *= factor[j * stride + j];
      add_scaled(z + j + 1, -z[j], &factor[j * stride + j + 1], m - j - 1);
    }
    if (m == stride) return;
    z[m] = std::sqrt(1 + 1e-10 - dot(z, z, m));
    for (Index j = 0; j < m; ++j) factor[j * stride + m] = z[j];
    factor[m * stride + m] = 1 / z[m];
    centres.append(x);
  }

  Centres<double> centres;
  std::vector<double> factor;
  double sigma;
};

struct Rls {
  Rls(Index size, double reg) : n(size), w(n), u(n), p(n * n) {
    for (Index i = 0; i < n; ++i) p[i * n + i] = 1 / reg;
  }

  double update(const double* x, double y, double forget) {
    const double estimate = dot(w.data(), x, n);
    for (Index i = 0; i < n; ++i) u[i] = dot(&p[i * n], x, n);
    const double root = 1 / std::sqrt(forget + dot(x, u.data(), n));
    for (double& value : u) value *= root;  // keeps P exactly symmetric
    add_scaled(w.data(), root * (y - estimate), u.data(), n);
    const double growth = 1 / forget;
    for (Index i = 0; i < n; ++i) {
      double* __restrict row = &p[i * n];
      const double gain = u[i];
      for (Index j = 0; j < n; ++j) row[j] = (row[j] - gain * u[j]) * growth;
    }
    return estimate;
  }

  Index n;
  std::vector<double> w;
  std::vector<double> u;
  std::vector<double> p;
};

}  // namespace

template <Real T>
std::vector<T> klms(const Problem<T>& problem, T step, T sigma) {
  Centres<T> centres(problem.dim, problem.count());
  std::vector<T> alpha(problem.count());
  std::vector<T> k(problem.count());
  std::vector<T> out(problem.count());
  for (Index n = 0; n < problem.count(); ++n) {
    centres.similarities(problem.rows()[n], sigma, k.data());
    out[n] = dot(k.data(), alpha.data(), n);
    alpha[n] = step * (problem.y[n] - out[n]);
    centres.append(problem.rows()[n]);
  }
  return out;
}

std::vector<double> nystrom_klms(const Problem<double>& problem, double step, double sigma,
                                 Index landmarks) {
  NystromFeatures features(problem.dim, landmarks, sigma);
  std::vector<double> w(landmarks);
  std::vector<double> z(landmarks);
  std::vector<double> out(problem.count());
  for (Index n = 0; n < problem.count(); ++n) {
    features.compute(problem.rows()[n], z.data());
    out[n] = dot(w.data(), z.data(), landmarks);
    add_scaled(w.data(), step * (problem.y[n] - out[n]), z.data(), landmarks);
  }
  return out;
}

std::vector<double> hybrid(const Problem<double>& problem, double reg, double sigma,
                           Index landmarks) {
  NystromFeatures features(problem.dim, landmarks, sigma);
  Rls filter(problem.dim + 1 + landmarks, reg);
  std::vector<double> z(filter.n);
  std::vector<double> out(problem.count());
  z[problem.dim] = 1;
  for (Index n = 0; n < problem.count(); ++n) {
    std::copy_n(problem.rows()[n].data(), problem.dim, z.data());
    features.compute(problem.rows()[n], &z[problem.dim + 1]);
    out[n] = filter.update(z.data(), problem.y[n], 1);
  }
  return out;
}

template <Real T>
std::vector<T> nlms(const Problem<T>& problem, Index taps, T step, T eps) {
  std::vector<T> signal(taps - 1);
  signal.insert(signal.end(), problem.x.begin(), problem.x.end());
  std::vector<T> w(taps);
  std::vector<T> out(problem.count());
  for (Index n = 0; n < problem.count(); ++n) {
    const T* x = &signal[n];
    T estimate = 0;
    T energy = 0;
    for (Index i = 0; i < taps; ++i) {
      estimate += w[i] * x[i];
      energy += x[i] * x[i];
    }
    out[n] = estimate;
    add_scaled(w.data(), step * (problem.y[n] - estimate) / (eps + energy), x, taps);
  }
  return out;
}

std::vector<double> rls(const Problem<double>& problem, double forget, double reg) {
  Rls filter(problem.dim, reg);
  std::vector<double> out(problem.count());
  for (Index n = 0; n < problem.count(); ++n) {
    out[n] = filter.update(problem.rows()[n].data(), problem.y[n], forget);
  }
  return out;
}

KADAPT_INSTANTIATE_REAL(klms);
KADAPT_INSTANTIATE_REAL(nlms);

}  // namespace kadapt::bench::textbook

double kadapt::bench::saturate_core() {
#ifdef __AVX512F__
  using Lanes = double __attribute__((vector_size(64)));
#else
  using Lanes = double __attribute__((vector_size(32)));
#endif
  constexpr int kRounds = 5'000'000;
  volatile double opaque = 0.5;
  const Lanes factor = Lanes{} + opaque;
  std::array<Lanes, 12> sums;
  for (Lanes& sum : sums) sum = Lanes{} + opaque;
  for (int round = 0; round < kRounds; ++round) {
#pragma GCC unroll 12
    for (Lanes& sum : sums) sum = sum * factor + factor;
  }
  for (const Lanes& sum : sums) {
    for (std::size_t i = 0; i < sizeof(Lanes) / sizeof(double); ++i) opaque = sum[i];
  }
  return 2.0 * kRounds * sizeof(sums) / sizeof(double);
}
