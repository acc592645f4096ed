#include "kadapt/linalg/fourier.hpp"

#include <numbers>

#include "kadapt/simd/matrices.hpp"
#include "kadapt/simd/spectra.hpp"

namespace kadapt {
namespace {

/// Pairs nearer than this would share a vector, so they are taken after a transposition.
constexpr Index kColumns = 16;
constexpr Index kTransposedStages = 4;

}  // namespace

template <Real R>
Fourier<R>::Fourier(Index size) : size_(size), scratch_(2 * size) {
  for (Index half = size / 2; half >= 1; half /= 2) {
    const Index repeats = half >= kColumns ? 1 : size / kColumns;
    Vector<R>& twiddles = stages_.emplace_back(2 * half * repeats);
    for (Index j = 0; j < half; ++j) {
      const double angle = -std::numbers::pi * double(j) / double(half);
      std::fill_n(&twiddles[j * repeats], repeats, R(std::cos(angle)));
      std::fill_n(&twiddles[(half + j) * repeats], repeats, R(std::sin(angle)));
    }
  }
}

template <Real R>
Index Fourier<R>::position(Index k) const {
  Index reversed = 0;
  for (Index bit = 1; bit < size_; bit *= 2) reversed = 2 * reversed + Index((k & bit) != 0);
  return reversed % kColumns * (size_ / kColumns) + reversed / kColumns;
}

template <Real R>
void Fourier<R>::forward(R* values) {
  for (Index s = 0; s < std::ssize(stages_); ++s) {
    if (s == std::ssize(stages_) - kTransposedStages) {
      std::copy_n(values, 2 * size_, scratch_.data());
      transpose(scratch_.data(), values, size_ / kColumns);
    }
    simd::butterflies<R>(values, size_, stages_[s].data(), std::ssize(stages_[s]) / 2, false);
  }
}

template <Real R>
void Fourier<R>::inverse(R* values) {
  for (Index s = std::ssize(stages_) - 1; s >= 0; --s) {
    simd::butterflies<R>(values, size_, stages_[s].data(), std::ssize(stages_[s]) / 2, true);
    if (s == std::ssize(stages_) - kTransposedStages) {
      std::copy_n(values, 2 * size_, scratch_.data());
      transpose(scratch_.data(), values, kColumns);
    }
  }
}

template <Real R>
void Fourier<R>::transpose(const R* from, R* to, Index rows) const {
  for (const Index part : {Index(0), size_}) {
    simd::transpose<R>({to + part, size_ / rows, rows}, {from + part, rows, size_ / rows});
  }
}

template class Fourier<float>;
template class Fourier<double>;

}  // namespace kadapt
