#pragma once

#include <algorithm>

#include "kadapt/core/types.hpp"

namespace kadapt {

/// The middle value, or the larger of two; there must be one. Leaves the smaller values before it.
inline double upper_median(Output<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

}  // namespace kadapt
