#include "kadapt/simd/kernels.hpp"

#include <numbers>

#include "kadapt/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kadapt/simd/kernels.cpp"
#include <hwy/foreach_target.h>
// Compiled once per instruction set from here on.
#include "kadapt/simd/exp-inl.hpp"
#include "kadapt/simd/tile-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kadapt::simd::HWY_NAMESPACE {
namespace {

/// Calls `f` on each group of vectors in `values`, and stores what it leaves there.
template <Real R, class F>
HWY_INLINE void each_group(Grid<R> values, const F& f) {
  if (values.stride == round_up(values.dim, kWidth<R>)) {
    values = {values.data, 1, values.count * values.stride};
  }
  for (Index row = 0; row < values.count; ++row) {
    each_strip<R, 6>(values.dim, [&](auto vectors, Index at) HWY_ATTR {
      Tile<R, 1, vectors> tile;
      tile.load(values[row].data() + at, 0);
      f(tile.cells[0]);
      tile.store(values[row].data() + at, 0);
    });
  }
}

template <Real R>
HWY_INLINE Vec<R> splat_rate(double rate) {
  return hn::Set(Tag<R>(), R(std::max(rate, double(std::numeric_limits<R>::lowest()))));
}

/// v ← finish(u, 2^(rate·u)) with u = start(v).
template <Real R, class Start, class Finish>
HWY_INLINE void exponential(const Grid<R>& values, double rate, const Start& start,
                            const Finish& finish) {
  const Tag<R> d;
  const auto factor = splat_rate<R>(rate);
  each_group(values, [&](auto& group) HWY_ATTR {
    auto powers = group;
    KADAPT_UNROLL
    for (std::size_t v = 0; v < group.size(); ++v) powers[v] = hn::Mul(start(group[v]), factor);
    exp2(d, powers);
    KADAPT_UNROLL
    for (std::size_t v = 0; v < group.size(); ++v) group[v] = finish(group[v], powers[v]);
  });
}

/// (1 + linear·u + quadratic·u²)·exp(−u) with u = √(scale·v).
template <Real R>
void matern(const Grid<R>& values, double scale, R linear, R quadratic) {
  const Tag<R> d;
  const auto root = hn::Set(d, R(std::sqrt(scale)));
  const auto vanished = hn::Set(d, R(1000));  // keeps u² finite where the exponential is 0
  exponential(
      values, -std::numbers::log2e,
      [&](Vec<R>& v) HWY_ATTR { return v = hn::Min(hn::Mul(hn::Sqrt(v), root), vanished); },
      [&](Vec<R> u, Vec<R> decay) HWY_ATTR {
        const auto slope = hn::MulAdd(u, hn::Set(d, quadratic), hn::Set(d, linear));
        return hn::MulAdd(hn::Mul(slope, u), decay, decay);
      });
}

template <Real R>
void sigmoid(const Grid<R>& values, const Shape& shape) {
  const Tag<R> d;
  const auto one = hn::Set(d, R(1));
  const auto scale = hn::Set(d, R(shape.scale));
  const auto offset = hn::Set(d, R(shape.offset));
  exponential(
      values, -2 * std::numbers::log2e,
      [&](Vec<R>& v) HWY_ATTR { return hn::Abs(v = hn::MulAdd(v, scale, offset)); },
      [&](Vec<R> u, Vec<R> decay)
          HWY_ATTR { return hn::CopySign(hn::Div(hn::Sub(one, decay), hn::Add(one, decay)), u); });
}

template <Real R>
void polynomial(const Grid<R>& values, double scale, double offset, Index degree) {
  const Tag<R> d;
  each_group(values, [&](auto& group) HWY_ATTR {
    auto bases = group;
    KADAPT_UNROLL
    for (std::size_t v = 0; v < group.size(); ++v) {
      bases[v] = hn::MulAdd(group[v], hn::Set(d, R(scale)), hn::Set(d, R(offset)));
      group[v] = hn::Set(d, R(1));
    }
    for (Index power = 0; power < degree; ++power) {
      KADAPT_UNROLL
      for (std::size_t v = 0; v < group.size(); ++v) group[v] = hn::Mul(group[v], bases[v]);
    }
  });
}

/// The Taylor series of sin(2π·t)/t in t², highest power first, for |t| ≤ ¼.
template <Real R>
constexpr auto sine_coefficients() {
  constexpr std::size_t kTerms = sizeof(R) == 4 ? 6 : 11;
  constexpr double kTurn = 2 * std::numbers::pi;
  std::array<R, kTerms> terms{};
  double term = kTurn;
  for (std::size_t k = 1; k <= kTerms; ++k) {
    terms[kTerms - k] = R(term);
    term *= -kTurn * kTurn / double(2 * k * (2 * k + 1));
  }
  return terms;
}

}  // namespace

template <Real R>
HWY_FLATTEN void apply_profile(const Shape& shape, const Grid<R>& values) {
  switch (shape.profile) {
    case Profile::gaussian:
      return exponential(
          values, -shape.scale / 2 * std::numbers::log2e, [](Vec<R> v) HWY_ATTR { return v; },
          [](Vec<R> /*v*/, Vec<R> power) HWY_ATTR { return power; });
    case Profile::laplacian:
      return matern<R>(values, shape.scale, 0, 0);
    case Profile::matern32:
      return matern<R>(values, 3 * shape.scale, 1, 0);
    case Profile::matern52:
      return matern<R>(values, 5 * shape.scale, 1, R(1) / 3);
    case Profile::linear:
      return polynomial(values, shape.scale, 0, 1);
    case Profile::poly:
      return polynomial(values, shape.scale, shape.offset, shape.degree);
    case Profile::sigmoid:
      return sigmoid(values, shape);
  }
}

template <Real R>
HWY_FLATTEN void gaussians(const Grid<R>& table, const Rows<R>& rows, const Rows<R>& columns,
                           double scale) {
  const Grid<R> c = table;  // copies cannot alias the stores
  const Rows<R> b = columns;
  const Factor<R> left{rows.data, rows.stride, 1};
  const auto factor = splat_rate<R>(-scale / 2 * std::numbers::log2e);
  each_tile<R, kDistanceRows>(rows.count, b.dim, [&](auto tile, Index i, Index j) HWY_ATTR {
    tile.clear();
    tile.template accumulate<Step::squared_difference>(left.from_row(i), b.data + j, b.stride,
                                                       b.count);
    tile.each([&](Vec<R>& cell, Index, Index) HWY_ATTR { cell = hn::Mul(cell, factor); });
    KADAPT_UNROLL
    for (auto& row : tile.cells) exp2(Tag<R>(), row);
    tile.store(c[i].data() + j, c.stride);
  });
}

template <Real R>
HWY_FLATTEN void track_nearest(const Rows<R>& distances, Index first, R* least, R* where) {
  const Tag<R> d;
  each_strip<R, 3>(distances.dim, [&](auto vectors, Index at) HWY_ATTR {
    Tile<R, 1, vectors> best;
    Tile<R, 1, vectors> rows;
    best.load(least + at, 0);
    rows.load(where + at, 0);
    auto number = hn::Set(d, R(first));
    for (Index i = 0; i < distances.count; ++i) {
      best.each([&](Vec<R>& cell, Index, Index j) HWY_ATTR {
        const auto distance = hn::LoadU(d, distances[i].data() + at + j);
        Vec<R>& row = rows.cells[0][j / kWidth<R>];
        row = hn::IfThenElse(hn::Lt(distance, cell), number, row);
        cell = hn::Min(distance, cell);
      });
      number = hn::Add(number, hn::Set(d, R(1)));
    }
    best.store(least + at, 0);
    rows.store(where + at, 0);
  });
}

template <Real R>
HWY_FLATTEN void cosine_of_turns(const Grid<R>& values, R gain) {
  const Tag<R> d;
  constexpr auto kTerms = sine_coefficients<R>();
  each_group(values, [&](auto& group) HWY_ATTR {
    KADAPT_UNROLL
    for (auto& v : group) {
      const auto t = hn::Sub(hn::Set(d, R(0.25)), hn::Abs(hn::Sub(v, hn::Round(v))));
      const auto square = hn::Mul(t, t);
      auto sum = hn::Set(d, kTerms[0]);
      KADAPT_UNROLL
      for (std::size_t k = 1; k < kTerms.size(); ++k) {
        sum = hn::MulAdd(sum, square, hn::Set(d, kTerms[k]));
      }
      v = hn::Mul(sum, hn::Mul(t, hn::Set(d, gain)));
    }
  });
}

}  // namespace kadapt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kadapt::simd {

template <Real R>
void apply_profile(const Shape& shape, const Grid<R>& values) {
  KADAPT_DISPATCH(apply_profile<R>)(shape, values);
}
KADAPT_INSTANTIATE_REAL(apply_profile);

template <Real R>
void gaussians(const Grid<R>& table, const Rows<R>& rows, const Rows<R>& columns, double scale) {
  KADAPT_DISPATCH(gaussians<R>)(table, rows, columns, scale);
}
KADAPT_INSTANTIATE_REAL(gaussians);

template <Real R>
void track_nearest(const Rows<R>& distances, Index first, R* least, R* where) {
  KADAPT_DISPATCH(track_nearest<R>)(distances, first, least, where);
}
KADAPT_INSTANTIATE_REAL(track_nearest);

template <Real R>
void cosine_of_turns(const Grid<R>& values, R gain) {
  KADAPT_DISPATCH(cosine_of_turns<R>)(values, gain);
}
KADAPT_INSTANTIATE_REAL(cosine_of_turns);

}  // namespace kadapt::simd
#endif
