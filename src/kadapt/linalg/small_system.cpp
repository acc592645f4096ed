#include "kadapt/linalg/small_system.hpp"

namespace kadapt {

// L·D·Lᴴ, with L·D stored: no square roots, and one division for each row.
template <Scalar T>
void SmallSystem<T>::factor(Index n) {
  constexpr double kRepeated = std::same_as<RealOf<T>, float> ? 1e-5 : 1e-12;
  reciprocals_.resize(n);
  const Grid<W> a{lower_.data(), n, n};
  for (Index i = 0; i < n; ++i) {
    const double diagonal = std::real(a[i][i]);
    for (Index k = 0; k < i; ++k) {
      const W share = a[i][k] * reciprocals_[k];
      for (Index j = k + 1; j <= i; ++j) a[i][j] -= times(share, conjugate(a[j][k]));
    }
    const double pivot = std::real(a[i][i]);
    reciprocals_[i] = pivot > kRepeated * diagonal ? ratio(1.0, pivot) : 0;
  }
}

template <Scalar T>
void SmallSystem<T>::solve_again(Output<T> b) {
  const Index n = std::ssize(b);
  const Grid<W> a{lower_.data(), n, n};
  x_.assign(b.begin(), b.end());
  for (Index i = 0; i < n; ++i) {
    for (Index k = 0; k < i; ++k) x_[i] -= times(a[i][k] * reciprocals_[k], x_[k]);
  }
  for (Index i = n - 1; i >= 0; --i) {
    x_[i] *= reciprocals_[i];
    for (Index k = 0; k < i; ++k) x_[k] -= times(conjugate(a[i][k]), x_[i]);
    b[i] = T(x_[i]);
  }
}

KADAPT_INSTANTIATE(SmallSystem);

}  // namespace kadapt
