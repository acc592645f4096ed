#pragma once

#include <cstdint>

#include "kadapt/core/archive.hpp"

namespace kadapt {

/// Consecutive rows of a stream, before any lags are taken, and where the answers go. NaN marks a
/// missing value. Any output but `prediction` may be empty.
template <Scalar T>
struct Samples {
  Rows<T> inputs;
  Input<T> targets;
  Output<T> prediction;
  /// What a linear filter predicts from the same lags.
  Output<T> linear{};
  Output<double> variance{};
  /// 0 for a row that has a missing value, in itself or among its lags; otherwise 1.
  Output<std::uint8_t> whole{};

  Index size() const { return inputs.count; }

  Samples part(Index first, Index most = Archive::kLargestCount) const {
    const Index n = std::min(most, size() - first);
    const auto cut = [&](auto all) { return all.empty() ? all : all.subspan(first, n); };
    return {inputs.rows(first, n), cut(targets),  cut(prediction),
            cut(linear),           cut(variance), cut(whole)};
  }
};

template <Scalar T>
constexpr T missing_value() {
  if constexpr (Complex<T>) {
    return T(RealOf<T>(kNaN), RealOf<T>(kNaN));
  } else {
    return T(kNaN);
  }
}

}  // namespace kadapt
