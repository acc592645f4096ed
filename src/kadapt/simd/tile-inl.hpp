// The register tile under every matrix product, distance table and triangular solve.

#if defined(KADAPT_SIMD_TILE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KADAPT_SIMD_TILE_INL
#undef KADAPT_SIMD_TILE_INL
#else
#define KADAPT_SIMD_TILE_INL
#endif

#include "kadapt/simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kadapt::simd::HWY_NAMESPACE {

/// The left factor of a product, whose entry (i, k) is broadcast.
template <Real R>
struct Factor {
  const R* data;
  Index row_step;
  Index depth_step;

  Factor from_row(Index i) const { return {data + i * row_step, row_step, depth_step}; }
};

enum class Step { add, subtract, squared_difference };

/// Differences need registers of their own, and there are 32 only with the widest vectors.
inline constexpr Index kDistanceRows = kWidth<double> == 8 ? 4 : 3;

template <Real R, Index kRows, Index kVectors>
struct Tile {
  static constexpr Index kN = kWidth<R>;
  std::array<std::array<Vec<R>, kVectors>, kRows> cells;

  template <class F>
  HWY_INLINE void each(const F& f) {
    KADAPT_UNROLL
    for (Index i = 0; i < kRows; ++i) {
      KADAPT_UNROLL
      for (Index v = 0; v < kVectors; ++v) f(cells[i][v], i, v * kN);
    }
  }
  HWY_INLINE void clear() {
    each([](Vec<R>& cell, Index, Index) HWY_ATTR { cell = hn::Zero(Tag<R>()); });
  }
  HWY_INLINE void load(const R* from, Index stride) {
    each([&](Vec<R>& cell, Index i, Index j)
             HWY_ATTR { cell = hn::LoadU(Tag<R>(), from + i * stride + j); });
  }
  HWY_INLINE void store(R* to, Index stride) {
    each([&](Vec<R>& cell, Index i, Index j)
             HWY_ATTR { hn::StoreU(cell, Tag<R>(), to + i * stride + j); });
  }

  /// Folds `depth` columns of a and rows of b into the tile.
  template <Step kStep>
  HWY_INLINE void accumulate(Factor<R> a, const R* b, Index stride, Index depth) {
    const Tag<R> d;
    for (Index k = 0; k < depth; ++k, a.data += a.depth_step, b += stride) {
      each([&](Vec<R>& cell, Index i, Index j) HWY_ATTR {
        const auto left = hn::Set(d, a.data[i * a.row_step]);
        const auto right = hn::LoadU(d, b + j);
        if constexpr (kStep == Step::add) {
          cell = hn::MulAdd(left, right, cell);
        } else if constexpr (kStep == Step::subtract) {
          cell = hn::NegMulAdd(left, right, cell);
        } else {
          const auto difference = hn::Sub(left, right);
          cell = hn::MulAdd(difference, difference, cell);
        }
      });
    }
  }
};

/// Calls `body(Count<vectors>, column)` over `width` columns, rounded up to whole vectors.
template <Real R, Index kVectors, class Body>
HWY_INLINE void each_strip(Index width, const Body& body, Index at = 0) {
  for (; at + (kVectors - 1) * kWidth<R> < width; at += kVectors * kWidth<R>) {
    // Two strips of two vectors are faster than one of three and one of one.
    if (kVectors == 3 && (width - at - 1) / kWidth<R> == 3) break;
    body(Count<kVectors>(), at);
  }
  if constexpr (kVectors > 1) {
    if (at < width) each_strip<R, (kVectors + 1) / 2>(width, body, at);
  }
}

/// Calls `body(tile, row, column)` over a result of `count` rows and `width` columns.
template <Real R, Index kRows, class Body>
HWY_INLINE void each_tile(Index count, Index width, const Body& body) {
  const Index whole = count / kRows * kRows;
  if (whole > 0) {
    each_strip<R, 3>(width, [&](auto vectors, Index column) HWY_ATTR {
      for (Index row = 0; row < whole; row += kRows) body(Tile<R, kRows, vectors>(), row, column);
    });
  }
  for (Index row = whole; row < count; ++row) {
    each_strip<R, 6>(width, [&](auto vectors, Index column)
                                HWY_ATTR { body(Tile<R, 1, vectors>(), row, column); });
  }
}

}  // namespace kadapt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
