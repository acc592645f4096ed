#include "kadapt/simd/triangular.hpp"

#include "kadapt/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kadapt/simd/triangular.cpp"
#include <hwy/foreach_target.h>
// Compiled once per instruction set from here on.
#include "kadapt/simd/tile-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kadapt::simd::HWY_NAMESPACE {
namespace {

/// One column of a panel.
template <Real R>
struct Column {
  using D = hn::CappedTag<R, kPanel>;
  using V = hn::Vec<D>;
  static constexpr Index kN = hn::MaxLanes(D());
  std::array<V, kPanel / kN> parts;

  template <class F>
  HWY_INLINE void each(const F& f) {
    KADAPT_UNROLL
    for (Index v = 0; v < kPanel / kN; ++v) f(parts[v], v * kN);
  }
  HWY_INLINE void clear() {
    each([](V& part, Index) HWY_ATTR { part = hn::Zero(D()); });
  }
  HWY_INLINE void load(const R* from) {
    each([&](V& part, Index i) HWY_ATTR { part = hn::LoadU(D(), from + i); });
  }
  HWY_INLINE void store(R* to) {
    each([&](V& part, Index i) HWY_ATTR { hn::StoreU(part, D(), to + i); });
  }
  HWY_INLINE void subtract(R gain, const R* column) {
    each([&](V& part, Index i) HWY_ATTR {
      part = hn::NegMulAdd(hn::Set(D(), gain), hn::LoadU(D(), column + i), part);
    });
  }
  HWY_INLINE void add(const Column& other) {
    each([&](V& part, Index i) HWY_ATTR { part = hn::Add(part, other.parts[i / kN]); });
  }
};

/// Moves every row of a panel from `from` on up by one, taking the last from the panel below.
template <Real R>
HWY_INLINE void shift_rows(R* panel, const R* below, Index columns, Index from) {
  for (Index j = 0; j < columns; ++j) {
    R* column = panel + j * kPanel;
    if (from == 0) {
      Column<R> moved;
      if (j + 1 < columns || below != nullptr) {  // reads one value past the column
        moved.load(column + 1);
        moved.store(column);
      } else {
        std::copy_n(column + 1, kPanel - 1, column);
      }
    } else {
      for (Index i = from; i + 1 < kPanel; ++i) column[i] = column[i + 1];
    }
    column[kPanel - 1] = below == nullptr ? R{} : below[j * kPanel];
  }
}

/// Applies one rotation to `carried` and `next`; stores the finished column and carries the other.
template <Real R>
HWY_INLINE void rotate(Column<R>& carried, const R* next, Rotation<R> rotation, R* finished) {
  using D = typename Column<R>::D;
  const auto c = hn::Set(D(), rotation.c);
  const auto s = hn::Set(D(), rotation.s);
  carried.each([&](auto& a, Index i) HWY_ATTR {
    const auto b = hn::LoadU(D(), next + i);
    hn::StoreU(hn::MulAdd(c, a, hn::Mul(s, b)), D(), finished + i);
    a = hn::NegMulAdd(s, a, hn::Mul(c, b));
  });
}

/// Forward substitution on the rows of b. Entry (i, j) of the factor is `start(i)[j * step]`, and
/// the entries of four consecutive rows are adjacent.
template <Real R, class Start>
HWY_INLINE void substitute(Grid<R> b, Index step, const Start& start) {
  const Tag<R> d;
  each_tile<R, 4>(b.count, b.dim, [&](auto tile, Index top, Index j) HWY_ATTR {
    constexpr Index kRows = std::tuple_size_v<decltype(tile.cells)>;
    const R* rows = start(top);
    tile.load(b[top].data() + j, b.stride);
    tile.template accumulate<Step::subtract>({rows, 1, step}, b.data + j, b.stride, top);
    KADAPT_UNROLL
    for (Index k = 0; k < kRows; ++k) {
      const R* column = rows + (top + k) * step;
      auto solved = tile.cells[k];
      KADAPT_UNROLL
      for (auto& cell : solved) cell = hn::Mul(cell, hn::Set(d, column[k]));
      tile.each([&](Vec<R>& cell, Index i, Index at) HWY_ATTR {
        const Vec<R> known = solved[at / kWidth<R>];
        if (i == k) cell = known;
        if (i > k) cell = hn::NegMulAdd(hn::Set(d, column[i]), known, cell);
      });
    }
    tile.store(b[top].data() + j, b.stride);
  });
}

}  // namespace

template <Real R>
HWY_FLATTEN void solve_lower(const R* factor, Index size, R* x) {
  std::fill(x + size, x + round_up(size, kPanel), R{});
  for (Index top = 0; top < size; top += kPanel) {
    const R* panel = factor + triangle_offset(top, 0);
    std::array<Column<R>, 4> sums;
    sums[0].load(x + top);
    KADAPT_UNROLL
    for (Index c = 1; c < 4; ++c) sums[c].clear();
    for (Index j = 0; j < top; j += 4) {
      KADAPT_UNROLL
      for (Index c = 0; c < 4; ++c) sums[c].subtract(x[j + c], panel + (j + c) * kPanel);
    }
    sums[0].add(sums[1]);
    sums[2].add(sums[3]);
    sums[0].add(sums[2]);
    std::array<R, kPanel> rest;
    sums[0].store(rest.data());
    const R* corner = panel + top * kPanel;
    KADAPT_UNROLL
    for (Index j = 0; j < kPanel; ++j) {
      const R solved = x[top + j] = rest[j] * corner[j * kPanel + j];
      KADAPT_UNROLL
      for (Index i = j + 1; i < kPanel; ++i) rest[i] -= solved * corner[j * kPanel + i];
    }
  }
}

template <Real R>
HWY_FLATTEN void solve_upper(const R* factor, Index size, R* x) {
  using D = typename Column<R>::D;
  const Index end = round_up(size, kPanel);
  std::fill(x + size, x + end, R{});
  for (Index left = end - kPanel; left >= 0; left -= kPanel) {
    std::array<typename Column<R>::V, kPanel> sums;
    KADAPT_UNROLL
    for (Index j = 0; j < kPanel; ++j) sums[j] = hn::Zero(D());
    for (Index top = end - kPanel; top > left; top -= kPanel) {
      const R* square = factor + triangle_offset(top, left);
      Column<R> solved;
      solved.load(x + top);
      solved.each([&](auto& part, Index i) HWY_ATTR {
        KADAPT_UNROLL
        for (Index j = 0; j < kPanel; ++j) {
          sums[j] = hn::MulAdd(part, hn::LoadU(D(), square + j * kPanel + i), sums[j]);
        }
      });
    }
    std::array<R, kPanel> rest;
    KADAPT_UNROLL
    for (Index j = 0; j < kPanel; ++j) {
      rest[j] = x[left + j] - hn::GetLane(hn::SumOfLanes(D(), sums[j]));
    }
    const R* corner = factor + triangle_offset(left, left);
    KADAPT_UNROLL
    for (Index i = kPanel - 1; i >= 0; --i) {
      const R solved = x[left + i] = rest[i] * corner[i * kPanel + i];
      KADAPT_UNROLL
      for (Index j = 0; j < i; ++j) rest[j] -= solved * corner[j * kPanel + i];
    }
  }
}

template <Real R>
HWY_FLATTEN void solve_lower_columns(const R* factor, const Grid<R>& b) {
  substitute(b, kPanel, [&](Index row) { return factor + triangle_offset(row, 0); });
}

template <Real R>
HWY_FLATTEN void solve_corner_columns(const Rows<R>& corner, const Grid<R>& b) {
  substitute(b, corner.stride, [&](Index row) { return corner.data + row; });
}

template <Real R>
HWY_FLATTEN Index factor_corner(const Grid<R>& corner, const R* floors) {
  const Grid<R> s = corner;
  const Tag<R> d;
  constexpr Index kN = kWidth<R>;
  for (Index k = 0; k < s.count; ++k) {
    R* pivot_row = s[k].data();
    const R pivot = pivot_row[k];
    if (!(pivot > floors[k])) return k;
    const R inverse = 1 / pivot;  // the next pivot need not wait for the square root
    for (Index i = k + 1; i < s.count; ++i) {
      const auto gain = hn::Set(d, pivot_row[i] * inverse);
      R* row = s[i].data();
      for (Index j = i / kN * kN; j < s.dim; j += kN) {
        hn::StoreU(hn::NegMulAdd(gain, hn::LoadU(d, pivot_row + j), hn::LoadU(d, row + j)), d,
                   row + j);
      }
    }
    const R reciprocal = std::sqrt(inverse);
    for (Index j = k / kN * kN; j < s.dim; j += kN) {
      hn::StoreU(hn::Mul(hn::LoadU(d, pivot_row + j), hn::Set(d, reciprocal)), d, pivot_row + j);
    }
    pivot_row[k] = reciprocal;
  }
  return s.count;
}

template <Real R>
HWY_FLATTEN void remove_row(R* factor, Index size, Index row, Rotation<R>* rotations) {
  for (Index i = row; i < size; ++i) {
    R& diagonal = factor[triangle_offset(i, i)];
    diagonal = 1 / diagonal;
  }
  for (Index top = row / kPanel * kPanel; top < size; top += kPanel) {
    R* panel = factor + triangle_offset(top, 0);
    const R* below = top + kPanel < size ? factor + triangle_offset(top + kPanel, 0) : nullptr;
    shift_rows(panel, below, top + kPanel, std::max<Index>(row - top, 0));

    // Each shifted row now reaches one column past the diagonal; for the last, past the panel.
    std::array<R, kPanel> beyond{};
    if (below != nullptr) beyond.back() = below[(top + kPanel) * kPanel];
    Column<R> carried;
    carried.load(panel + row * kPanel);
    Index j = row;
    for (; j < top; ++j) {
      rotate(carried, panel + (j + 1) * kPanel, rotations[j - row], panel + j * kPanel);
    }
    for (; j < std::min(top + kPanel, size - 1); ++j) {
      const R* next = j + 1 < top + kPanel ? panel + (j + 1) * kPanel : beyond.data();
      std::array<R, kPanel> current;
      carried.store(current.data());
      const R a = current[j - top];
      const R b = next[j - top];
      const R reciprocal = 1 / std::sqrt(a * a + b * b);
      rotations[j - row] = {a * reciprocal, b * reciprocal};
      R* finished = panel + j * kPanel;
      rotate(carried, next, rotations[j - row], finished);
      std::fill(finished, finished + j - top, R{});
      finished[j - top] = reciprocal;
    }
    std::fill(panel + j * kPanel, panel + (top + kPanel) * kPanel, R{});
  }
}

}  // namespace kadapt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kadapt::simd {

template <Real R>
void solve_lower(const R* factor, Index size, R* x) {
  KADAPT_DISPATCH(solve_lower<R>)(factor, size, x);
}
KADAPT_INSTANTIATE_REAL(solve_lower);

template <Real R>
void solve_upper(const R* factor, Index size, R* x) {
  KADAPT_DISPATCH(solve_upper<R>)(factor, size, x);
}
KADAPT_INSTANTIATE_REAL(solve_upper);

template <Real R>
void solve_lower_columns(const R* factor, const Grid<R>& b) {
  KADAPT_DISPATCH(solve_lower_columns<R>)(factor, b);
}
KADAPT_INSTANTIATE_REAL(solve_lower_columns);

template <Real R>
Index factor_corner(const Grid<R>& s, const R* floors) {
  return KADAPT_DISPATCH(factor_corner<R>)(s, floors);
}
KADAPT_INSTANTIATE_REAL(factor_corner);

template <Real R>
void solve_corner_columns(const Rows<R>& corner, const Grid<R>& b) {
  KADAPT_DISPATCH(solve_corner_columns<R>)(corner, b);
}
KADAPT_INSTANTIATE_REAL(solve_corner_columns);

template <Real R>
void remove_row(R* factor, Index size, Index row, Rotation<R>* rotations) {
  KADAPT_DISPATCH(remove_row<R>)(factor, size, row, rotations);
}
KADAPT_INSTANTIATE_REAL(remove_row);

}  // namespace kadapt::simd
#endif
