#pragma once

#include "kadapt/core/matrix.hpp"

namespace kadapt {

/// A Hermitian, positive semidefinite system of a few equations, in double precision.
template <Scalar T>
class SmallSystem {
  using W = Wide<T>;

 public:
  /// Solves (A + ridge·I)·x = b in place, where `entry(i, j)` gives A for j ≤ i. An equation that
  /// repeats earlier ones is left out, and its unknown is 0.
  template <class Entry>
  void solve(const Entry& entry, double ridge, Output<T> b) {
    const Index n = std::ssize(b);
    lower_.resize(n * n);
    for (Index i = 0; i < n; ++i) {
      for (Index j = 0; j <= i; ++j) lower_[i * n + j] = W(entry(i, j));
      lower_[i * n + i] += ridge;
    }
    factor(n);
    solve_again(b);
  }

  /// The same system, with another right-hand side.
  void solve_again(Output<T> b);

 private:
  void factor(Index n);

  Vector<W> lower_;
  Vector<W> x_;
  Vector<double> reciprocals_;
};

}  // namespace kadapt
