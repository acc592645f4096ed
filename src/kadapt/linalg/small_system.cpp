#include "kadapt/linalg/small_system.hpp"

namespace kadapt {

// L·D·Lᴴ, with L·D stored: no square roots, and one division for each row.
template <Scalar T>
void SmallSystem<T>::solve_stored(Output<T> b) {
  constexpr double kRepeated = 64 * std::numeric_limits<RealOf<T>>::epsilon();
  const Index n = std::ssize(b);
  x_.assign(b.begin(), b.end());
  reciprocals_.resize(n);
  const Grid<W> a{lower_.data(), n, n};
  for (Index i = 0; i < n; ++i) {
    const double diagonal = std::real(a[i][i]);
    for (Index k = 0; k < i; ++k) {
      const W share = a[i][k] * reciprocals_[k];
      for (Index j = k + 1; j <= i; ++j) a[i][j] -= times(share, conjugate(a[j][k]));
      x_[i] -= times(share, x_[k]);
    }
    const double pivot = std::real(a[i][i]);
    reciprocals_[i] = pivot > kRepeated * diagonal ? ratio(1.0, pivot) : 0;
  }
  for (Index i = n - 1; i >= 0; --i) {
    x_[i] *= reciprocals_[i];
    for (Index k = 0; k < i; ++k) x_[k] -= times(conjugate(a[i][k]), x_[i]);
    b[i] = T(x_[i]);
  }
}

KADAPT_INSTANTIATE(SmallSystem);

}  // namespace kadapt
