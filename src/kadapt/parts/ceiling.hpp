#pragma once

#include <vector>

#include "kadapt/core/types.hpp"

namespace kadapt {

/// The value at which to cut off squared sizes, so that a few outliers cannot dominate their mean:
/// far above nine in ten of them.
inline double ceiling_of(std::vector<double> squares) {
  if (squares.empty()) return kInfinity;
  const auto ninth = squares.begin() + std::ssize(squares) * 9 / 10;
  std::nth_element(squares.begin(), ninth, squares.end());
  return *ninth > 0 ? 400 * *ninth : kInfinity;
}

inline double robust_mean(const std::vector<double>& squares) {
  const double ceiling = ceiling_of(squares);
  double total = 0;
  for (const double square : squares) total += std::min(square, ceiling);
  return squares.empty() ? 0 : total / double(squares.size());
}

}  // namespace kadapt
