#include "kadapt/simd/matrices.hpp"

#include "kadapt/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kadapt/simd/matrices.cpp"
#include <hwy/foreach_target.h>
// Compiled once per instruction set from here on.
#include "kadapt/simd/tile-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kadapt::simd::HWY_NAMESPACE {
namespace {

template <Real R, Step kStep, Index kRows>
HWY_INLINE void tabulate(Grid<R> c, Rows<R> a, Rows<R> b) {
  const Factor<R> left{a.data, a.stride, 1};
  each_tile<R, kRows>(a.count, b.dim, [&](auto tile, Index i, Index j) HWY_ATTR {
    tile.clear();
    tile.template accumulate<kStep>(left.from_row(i), b.data + j, b.stride, b.count);
    tile.store(c[i].data() + j, c.stride);
  });
}

template <Real R, Step kStep>
HWY_INLINE void update_symmetric(Grid<R> s, Rows<R> h, R factor) {
  constexpr Index kStepRows = 64 / sizeof(R);
  for (Index top = 0; top < s.count; top += kStepRows) {
    const Factor<R> left{h.data + top, 1, h.stride};
    const Index count = std::min(kStepRows, s.count - top);
    each_tile<R, 4>(count, s.dim - top, [&](auto tile, Index i, Index j) HWY_ATTR {
      R* cells = s[top + i].data() + top + j;
      tile.load(cells, s.stride);
      tile.template accumulate<kStep>(left.from_row(i), h.data + top + j, h.stride, h.count);
      if (factor != 1) {
        tile.each([&](Vec<R>& cell, Index, Index)
                      HWY_ATTR { cell = hn::Mul(cell, hn::Set(Tag<R>(), factor)); });
      }
      tile.store(cells, s.stride);
    });
  }
}

/// Rows `top` … of a symmetric matrix meet x as rows and, right of their step, as columns.
template <Real R, Index kRows>
HWY_INLINE void apply_rows(R* y, Rows<R> s, const R* x, Index top) {
  const Tag<R> d;
  const Index step_end = first_kept<R>(top) + Index(64 / sizeof(R));
  std::array<Vec<R>, kRows> sums;
  std::array<Vec<R>, kRows> gains;
  KADAPT_UNROLL
  for (Index r = 0; r < kRows; ++r) {
    sums[r] = hn::Zero(d);
    gains[r] = hn::Set(d, x[top + r]);
  }
  for (Index j = first_kept<R>(top); j < s.dim; j += kWidth<R>) {
    auto column_sum = hn::LoadU(d, y + j);
    KADAPT_UNROLL
    for (Index r = 0; r < kRows; ++r) {
      const auto cells = hn::LoadU(d, s[top + r].data() + j);
      sums[r] = hn::MulAdd(cells, hn::LoadU(d, x + j), sums[r]);
      column_sum = hn::MulAdd(cells, gains[r], column_sum);
    }
    if (j >= step_end) hn::StoreU(column_sum, d, y + j);
  }
  KADAPT_UNROLL
  for (Index r = 0; r < kRows; ++r) y[top + r] += hn::GetLane(hn::SumOfLanes(d, sums[r]));
}

/// Transposes a square of 4 × 4 values, through the widest registers that its rows fill.
template <Real R>
HWY_INLINE void transpose_square(R* to, Index to_stride, const R* from, Index from_stride) {
  if constexpr (kWidth<R> >= 4) {
#if HWY_TARGET != HWY_SCALAR
    const hn::CappedTag<R, 4> d;
    const auto row = [&](Index i) HWY_ATTR { return hn::LoadU(d, from + i * from_stride); };
    const std::array pairs{
        hn::InterleaveLower(d, row(0), row(1)), hn::InterleaveUpper(d, row(0), row(1)),
        hn::InterleaveLower(d, row(2), row(3)), hn::InterleaveUpper(d, row(2), row(3))};
    // Interleaving works within 16 bytes, which orders the columns differently for each type.
    constexpr Index kSecond = sizeof(R) == 4 ? 1 : 2;
    hn::StoreU(hn::ConcatLowerLower(d, pairs[2], pairs[0]), d, to);
    hn::StoreU(hn::ConcatUpperUpper(d, pairs[2], pairs[0]), d, to + kSecond * to_stride);
    hn::StoreU(hn::ConcatLowerLower(d, pairs[3], pairs[1]), d, to + (3 - kSecond) * to_stride);
    hn::StoreU(hn::ConcatUpperUpper(d, pairs[3], pairs[1]), d, to + 3 * to_stride);
#endif
  } else {
    for (Index i = 0; i < 4; ++i) {
      for (Index j = 0; j < 4; ++j) to[j * to_stride + i] = from[i * from_stride + j];
    }
  }
}

}  // namespace

template <Real R>
HWY_FLATTEN Index strip_width() {
  return std::max<Index>(3 * kWidth<R>, 12);
}

template <Real R>
HWY_FLATTEN void multiply(const Grid<R>& c, const Rows<R>& a, const Rows<R>& b) {
  tabulate<R, Step::add, 4>(c, a, b);
}

template <Real R>
HWY_FLATTEN void add_transposed_product(const Grid<R>& c, const Rows<R>& a, const Rows<R>& b) {
  const Factor<R> left{a.data, 1, a.stride};
  each_tile<R, 4>(a.dim, b.dim, [&](auto tile, Index i, Index j) HWY_ATTR {
    tile.load(c[i].data() + j, c.stride);
    tile.template accumulate<Step::add>(left.from_row(i), b.data + j, b.stride, b.count);
    tile.store(c[i].data() + j, c.stride);
  });
}

template <Real R>
HWY_FLATTEN void squared_distances(const Grid<R>& c, const Rows<R>& a, const Rows<R>& b) {
  tabulate<R, Step::squared_difference, kDistanceRows>(c, a, b);
}

template <Real R>
HWY_FLATTEN void transpose(const Grid<R>& target, const Rows<R>& source) {
  const Grid<R> to = target;  // copies cannot alias the stores
  const Rows<R> from = source;
  if (from.count < 4 || from.dim < 4) {
    for (Index i = 0; i < from.count; ++i) {
      for (Index j = 0; j < from.dim; ++j) to[j][i] = from[i][j];
    }
    return;
  }
  for (Index row = 0; row < from.count; row += 4) {
    const Index i = std::min(row, from.count - 4);  // the last squares overlap
    for (Index column = 0; column < from.dim; column += 4) {
      const Index j = std::min(column, from.dim - 4);
      transpose_square(&to[j][i], to.stride, &from[i][j], from.stride);
    }
  }
}

template <Real R>
HWY_FLATTEN void multiply_symmetric(const Grid<R>& c, const Rows<R>& s, const Rows<R>& b) {
  each_tile<R, 4>(s.count, b.dim, [&](auto tile, Index i, Index j) HWY_ATTR {
    const Index kept = first_kept<R>(i);
    tile.clear();
    tile.template accumulate<Step::add>({s.data + i, 1, s.stride}, b.data + j, b.stride, kept);
    tile.template accumulate<Step::add>({s[i].data() + kept, s.stride, 1}, b[kept].data() + j,
                                        b.stride, s.count - kept);
    tile.store(c[i].data() + j, c.stride);
  });
}

template <Real R>
HWY_FLATTEN void apply_symmetric(R* y, const Rows<R>& s, const R* x) {
  std::fill_n(y, round_up(s.dim, kWidth<R>), R{});
  Index top = 0;
  for (; top + 4 <= s.count; top += 4) apply_rows<R, 4>(y, s, x, top);
  for (; top < s.count; ++top) apply_rows<R, 1>(y, s, x, top);
}

template <Real R>
HWY_FLATTEN void downdate_symmetric(const Grid<R>& s, const Rows<R>& h, R factor) {
  update_symmetric<R, Step::subtract>(s, h, factor);
}

template <Real R>
HWY_FLATTEN void add_gram(const Grid<R>& s, const Rows<R>& h) {
  constexpr Index kDepth = 96;  // rows of h that stay in cache while the tiles pass over them
  for (Index first = 0; first < h.count; first += kDepth) {
    update_symmetric<R, Step::add>(s, h.rows(first, std::min(kDepth, h.count - first)), 1);
  }
}

}  // namespace kadapt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kadapt::simd {

template <Real R>
Index strip_width() {
  return KADAPT_DISPATCH(strip_width<R>)();
}
KADAPT_INSTANTIATE_REAL(strip_width);

template <Real R>
void multiply(const Grid<R>& c, const Rows<R>& a, const Rows<R>& b) {
  KADAPT_DISPATCH(multiply<R>)(c, a, b);
}
KADAPT_INSTANTIATE_REAL(multiply);

template <Real R>
void add_transposed_product(const Grid<R>& c, const Rows<R>& a, const Rows<R>& b) {
  KADAPT_DISPATCH(add_transposed_product<R>)(c, a, b);
}
KADAPT_INSTANTIATE_REAL(add_transposed_product);

template <Real R>
void squared_distances(const Grid<R>& c, const Rows<R>& a, const Rows<R>& b) {
  KADAPT_DISPATCH(squared_distances<R>)(c, a, b);
}
KADAPT_INSTANTIATE_REAL(squared_distances);

template <Real R>
void transpose(const Grid<R>& to, const Rows<R>& from) {
  KADAPT_DISPATCH(transpose<R>)(to, from);
}
KADAPT_INSTANTIATE_REAL(transpose);

template <Real R>
void multiply_symmetric(const Grid<R>& c, const Rows<R>& s, const Rows<R>& b) {
  KADAPT_DISPATCH(multiply_symmetric<R>)(c, s, b);
}
KADAPT_INSTANTIATE_REAL(multiply_symmetric);

template <Real R>
void apply_symmetric(R* y, const Rows<R>& s, const R* x) {
  KADAPT_DISPATCH(apply_symmetric<R>)(y, s, x);
}
KADAPT_INSTANTIATE_REAL(apply_symmetric);

template <Real R>
void downdate_symmetric(const Grid<R>& s, const Rows<R>& h, R factor) {
  KADAPT_DISPATCH(downdate_symmetric<R>)(s, h, factor);
}
KADAPT_INSTANTIATE_REAL(downdate_symmetric);

template <Real R>
void add_gram(const Grid<R>& s, const Rows<R>& h) {
  KADAPT_DISPATCH(add_gram<R>)(s, h);
}
KADAPT_INSTANTIATE_REAL(add_gram);

}  // namespace kadapt::simd
#endif
