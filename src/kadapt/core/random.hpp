#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

#include "kadapt/core/types.hpp"

namespace kadapt {

/// SplitMix64. The standard distributions differ between libraries; these do not.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  /// Strictly between 0 and 1.
  double uniform() {
    std::uint64_t z = state_ += 0x9E3779B97F4A7C15U;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9U;
    z = (z ^ z >> 27) * 0x94D049BB133111EBU;
    z ^= z >> 31;
    return (double(z >> 11) + 0.5) * 0x1p-53;
  }

  double normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

  /// One of 0 … n - 1.
  Index below(Index n) { return Index(uniform() * double(n)) % n; }

 private:
  std::uint64_t state_;
};

}  // namespace kadapt
