#pragma once

#include <vector>

#include "kadapt/core/random.hpp"

namespace kadapt::bench {

template <Scalar T>
std::vector<T> noise(Index count, std::uint64_t seed) {
  Random random(seed);
  std::vector<T> values(count);
  for (auto& part : as_real(Output<T>(values))) part = RealOf<T>(random.normal());
  return values;
}

/// Normal inputs, and a noisy nonlinear function of the first and last of each row.
template <Scalar T>
struct Problem {
  Problem(Index rows, Index inputs)
      : dim(inputs), x(noise<T>(rows * inputs, 1)), y(noise<T>(rows, 2)) {
    for (Index i = 0; i < rows; ++i) {
      const T first = x[i * dim];
      y[i] = RealOf<T>(0.1) * y[i] + first / (1 + squared(first)) + x[(i + 1) * dim - 1];
    }
  }

  Index count() const { return std::ssize(y); }
  Rows<T> rows() const { return {x.data(), count(), dim}; }

  Index dim;
  std::vector<T> x;
  std::vector<T> y;
};

}  // namespace kadapt::bench
