#include "kadapt/simd/vectors.hpp"

#include "kadapt/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kadapt/simd/vectors.cpp"
#include <hwy/foreach_target.h>
// Compiled once per instruction set from here on.
#include "kadapt/simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kadapt::simd::HWY_NAMESPACE {
namespace {

/// Dot products of `kRows` rows with w, in `kChains` independent sums each.
template <Scalar T, class L, bool kConjugate, Index kRows, Index kChains>
HWY_INLINE void dot_tile(const T* rows, Index stride, const T* w, Index n, T* out) {
  std::array<std::array<DotSum<T, L>, kChains>, kRows> sums{};
  const auto take = [&](Index chain, Index at, typename L::V weights) HWY_ATTR {
    KADAPT_UNROLL
    for (Index r = 0; r < kRows; ++r) sums[r][chain].add(L::load(rows + r * stride + at), weights);
  };
  Index i = 0;
  for (; i + kChains * L::kSize <= n; i += kChains * L::kSize) {
    KADAPT_UNROLL
    for (Index c = 0; c < kChains; ++c) take(c, i + c * L::kSize, L::load(w + i + c * L::kSize));
  }
  if constexpr (kChains > 1) {
    for (; i + L::kSize <= n; i += L::kSize) take(0, i, L::load(w + i));
  }
  if (i < n) take(kChains - 1, n - L::kSize, L::keep_last(L::load(w + n - L::kSize), n - i));
  KADAPT_UNROLL
  for (Index r = 0; r < kRows; ++r) {
    if constexpr (kChains == 4) {
      sums[r][0].merge(sums[r][2]);
      sums[r][1].merge(sums[r][3]);
    }
    if constexpr (kChains > 1) sums[r][0].merge(sums[r][1]);
    out[r] = sums[r][0].template total<kConjugate>();
  }
}

template <Scalar T, bool kConjugate>
T one_dot(const T* a, const T* b, Index n) {
  return with_widest<T>(n, [&](auto lanes) HWY_ATTR {
    T result;
    dot_tile<T, decltype(lanes), kConjugate, 1, 4>(a, 0, b, n, &result);
    return result;
  });
}

template <Scalar T, bool kConjugate>
HWY_INLINE void combine(Output<T> y, Input<T> gains, Rows<T> rows) {
  constexpr Index kSums = 8 / kParts<T>;
  cover<T, kSums>(rows.dim, [&]<Index kGroup>(auto lanes, Count<kGroup>, Index at) HWY_ATTR {
    using L = decltype(lanes);
    // A narrow tile takes several rows at once, or each sum would wait for the one before.
    constexpr Index kChains = kGroup > 2 ? 1 : 4 / kGroup;
    std::array<std::array<ScaledSum<T, L>, kGroup>, kChains> sums{};
    const auto take = [&](Index chain, Index r) HWY_ATTR {
      const T* row = rows.data + r * rows.stride + at;
      KADAPT_UNROLL
      for (Index v = 0; v < kGroup; ++v) sums[chain][v].add(gains[r], L::load(row + v * L::kSize));
    };
    Index r = 0;
    for (; r + kChains <= rows.count; r += kChains) {
      KADAPT_UNROLL
      for (Index c = 0; c < kChains; ++c) take(c, r + c);
    }
    for (; r < rows.count; ++r) take(0, r);
    KADAPT_UNROLL
    for (Index v = 0; v < kGroup; ++v) {
      if constexpr (kChains == 4) {
        sums[0][v].merge(sums[2][v]);
        sums[1][v].merge(sums[3][v]);
      }
      if constexpr (kChains > 1) sums[0][v].merge(sums[1][v]);
      T* to = y.data() + at + v * L::kSize;
      L::store(L::add(L::load(to), sums[0][v].template value<kConjugate>()), to);
    }
  });
}

template <Scalar T, bool kConjugate>
void add_one(T* y, T gain, const T* x, Index n) {
  cover<T, 2>(n, [&]<Index kGroup>(auto lanes, Count<kGroup>, Index at) HWY_ATTR {
    using L = decltype(lanes);
    KADAPT_UNROLL
    for (Index i = at; i < at + kGroup * L::kSize; i += L::kSize) {
      if constexpr (Real<T>) {
        L::store(L::fma(L::splat(gain), L::load(x + i), L::load(y + i)), y + i);
      } else {
        ScaledSum<T, L> product{};
        product.add(gain, L::load(x + i));
        L::store(L::add(L::load(y + i), product.template value<kConjugate>()), y + i);
      }
    }
  });
}

/// The position of the first value that `better` prefers to all others.
template <Real R, class Better>
HWY_INLINE Index find_best(Input<R> a, const Better& better) {
  const Index n = std::ssize(a);
  if (n == 0) return -1;
  const Tag<R> d;
  constexpr Index kN = kWidth<R>;
  const hn::CappedTag<R, 1> one;
  auto best = hn::Set(one, a[0]);
  if (n >= kN) {
    auto even = hn::LoadU(d, a.data());
    auto odd = hn::LoadU(d, a.data() + n - kN);
    Index i = 0;
    for (; i + 2 * kN <= n; i += 2 * kN) {
      even = better(even, hn::LoadU(d, a.data() + i));
      odd = better(odd, hn::LoadU(d, a.data() + i + kN));
    }
    if (i + kN <= n) even = better(even, hn::LoadU(d, a.data() + i));
    std::array<R, kN> lanes;
    hn::StoreU(better(even, odd), d, lanes.data());
    for (const R value : lanes) best = better(best, hn::Set(one, value));
  } else {
    for (const R value : a) best = better(best, hn::Set(one, value));
  }
  const R wanted = hn::GetLane(best);
  Index i = 0;
  while (i + kN < n && hn::AllFalse(d, hn::Eq(hn::LoadU(d, a.data() + i), hn::Set(d, wanted)))) {
    i += kN;
  }
  while (i + 1 < n && a[i] != wanted) ++i;
  return i;
}

}  // namespace

template <Scalar T>
HWY_FLATTEN T dot(Input<T> a, Input<T> b) {
  return one_dot<T, false>(a.data(), b.data(), std::ssize(a));
}

template <Scalar T>
HWY_FLATTEN T inner(Input<T> a, Input<T> b) {
  return one_dot<T, Complex<T>>(a.data(), b.data(), std::ssize(a));
}

template <Scalar T>
HWY_FLATTEN T weighted_sum(Input<RealOf<T>> k, Input<T> w) {
  if constexpr (Real<T>) {
    return dot<T>(k, w);
  } else {
    using R = RealOf<T>;
    const Tag<R> d;
    auto real_sum = hn::Zero(d);
    auto imaginary_sum = hn::Zero(d);
    Index i = 0;
    for (; i + kWidth<R> <= std::ssize(k); i += kWidth<R>) {
      Vec<R> re;
      Vec<R> im;
      hn::LoadInterleaved2(d, as_real(w).data() + 2 * i, re, im);
      real_sum = hn::MulAdd(hn::LoadU(d, &k[i]), re, real_sum);
      imaginary_sum = hn::MulAdd(hn::LoadU(d, &k[i]), im, imaginary_sum);
    }
    T sum(hn::GetLane(hn::SumOfLanes(d, real_sum)), hn::GetLane(hn::SumOfLanes(d, imaginary_sum)));
    for (; i < std::ssize(k); ++i) sum += k[i] * w[i];
    return sum;
  }
}

template <Scalar T>
HWY_FLATTEN void dots(const Rows<T>& rows, Input<T> w, Output<T> out) {
  with_widest<T>(rows.dim, [&](auto lanes) HWY_ATTR {
    using L = decltype(lanes);
    constexpr Index kChains = 2 / kParts<T>;
    Index r = 0;
    for (; r + 4 <= rows.count; r += 4) {
      dot_tile<T, L, false, 4, kChains>(rows[r].data(), rows.stride, w.data(), rows.dim, &out[r]);
    }
    for (; r < rows.count; ++r) out[r] = dot<T>(rows[r], w);
  });
}

template <Scalar T>
HWY_FLATTEN void add_rows(Output<T> y, Input<T> gains, const Rows<T>& rows) {
  combine<T, false>(y, gains, rows);
}

template <Scalar T>
HWY_FLATTEN void add_conjugate_rows(Output<T> y, Input<T> gains, const Rows<T>& rows) {
  combine<T, Complex<T>>(y, gains, rows);
}

template <Scalar T>
HWY_FLATTEN void add_scaled(Output<T> y, T gain, Input<T> x) {
  add_one<T, false>(y.data(), gain, x.data(), std::ssize(x));
}

template <Scalar T>
HWY_FLATTEN void add_conjugate(Output<T> y, T gain, Input<T> x) {
  add_one<T, Complex<T>>(y.data(), gain, x.data(), std::ssize(x));
}

template <Scalar T>
HWY_FLATTEN void add_weighted(Output<T> y, T gain, Input<RealOf<T>> k) {
  if constexpr (Real<T>) {
    add_scaled<T>(y, gain, k);
  } else {
    using R = RealOf<T>;
    const Tag<R> d;
    Index i = 0;
    for (; i + kWidth<R> <= std::ssize(k); i += kWidth<R>) {
      Vec<R> re;
      Vec<R> im;
      R* at = as_real(y).data() + 2 * i;
      hn::LoadInterleaved2(d, at, re, im);
      hn::StoreInterleaved2(hn::MulAdd(hn::LoadU(d, &k[i]), hn::Set(d, gain.real()), re),
                            hn::MulAdd(hn::LoadU(d, &k[i]), hn::Set(d, gain.imag()), im), d, at);
    }
    for (; i < std::ssize(k); ++i) y[i] += gain * k[i];
  }
}

template <Scalar T>
HWY_FLATTEN void scale(Output<T> y, RealOf<T> factor) {
  const auto parts = as_real(y);
  transform(
      parts, [&](auto d, auto v) HWY_ATTR { return hn::Mul(v, hn::Set(d, factor)); }, parts.data());
}

template <Real R>
HWY_FLATTEN R squared_distance(Input<R> a, Input<R> b) {
  const Index n = std::ssize(a);
  return with_widest<R>(n, [&](auto lanes) HWY_ATTR {
    using L = decltype(lanes);
    const auto gap = [&](Index i) HWY_ATTR { return L::load(&a[i]) - L::load(&b[i]); };
    auto sum = L::zero();
    Index i = 0;
    for (; i + L::kSize <= n; i += L::kSize) sum = L::fma(gap(i), gap(i), sum);
    if (i < n) sum = L::fma(L::keep_last(gap(n - L::kSize), n - i), gap(n - L::kSize), sum);
    return L::total(sum);
  });
}

template <Real R>
HWY_FLATTEN void rotate(Output<R> a, Output<R> b, R c, R s) {
  cover<R, 1>(std::ssize(a), [&](auto lanes, auto /*group*/, Index i) HWY_ATTR {
    using L = decltype(lanes);
    const auto first = L::load(&a[i]);
    const auto second = L::load(&b[i]);
    L::store(L::fma(L::splat(c), first, L::splat(s) * second), &a[i]);
    L::store(L::fma(L::splat(-s), first, L::splat(c) * second), &b[i]);
  });
}

template <Scalar T>
HWY_FLATTEN RealOf<T> peak(Input<T> a) {
  using R = RealOf<T>;
  const Input<R> parts = as_real(a);
  const Index n = std::ssize(parts);
  constexpr R kNotFinite = std::numeric_limits<R>::infinity();
  constexpr Index kN = kWidth<R>;
  if (n < kN) {
    R largest = 0;
    for (const R v : parts) largest = std::isnan(v) ? kNotFinite : std::max(largest, std::abs(v));
    return largest;
  }
  // Max may drop a NaN, but a sum of magnitudes keeps it.
  const Tag<R> d;
  auto largest = hn::Abs(hn::LoadU(d, &parts[n - kN]));
  auto sum = largest;
  Index i = 0;
  for (; i + 2 * kN < n; i += 2 * kN) {
    const auto first = hn::Abs(hn::LoadU(d, &parts[i]));
    const auto second = hn::Abs(hn::LoadU(d, &parts[i + kN]));
    largest = hn::Max(largest, hn::Max(first, second));
    sum = hn::Add(sum, hn::Add(first, second));
  }
  if (i + kN < n) {
    largest = hn::Max(largest, hn::Abs(hn::LoadU(d, &parts[i])));
    sum = hn::Add(sum, hn::Abs(hn::LoadU(d, &parts[i])));
  }
  return hn::AllTrue(d, hn::Eq(sum, sum)) ? hn::GetLane(hn::MaxOfLanes(d, largest)) : kNotFinite;
}

template <Real R>
HWY_FLATTEN Index argmin(Input<R> a) {
  return find_best(a, [](auto u, auto v) HWY_ATTR { return hn::Min(u, v); });
}

template <Real R>
HWY_FLATTEN Index argmax(Input<R> a) {
  return find_best(a, [](auto u, auto v) HWY_ATTR { return hn::Max(u, v); });
}

}  // namespace kadapt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kadapt::simd {

template <Scalar T>
T dot(Input<T> a, Input<T> b) {
  return KADAPT_DISPATCH(dot<T>)(a, b);
}
KADAPT_INSTANTIATE_SCALAR(dot);

template <Scalar T>
T inner(Input<T> a, Input<T> b) {
  return KADAPT_DISPATCH(inner<T>)(a, b);
}
KADAPT_INSTANTIATE_SCALAR(inner);

template <Scalar T>
T weighted_sum(Input<RealOf<T>> k, Input<T> w) {
  return KADAPT_DISPATCH(weighted_sum<T>)(k, w);
}
KADAPT_INSTANTIATE_SCALAR(weighted_sum);

template <Scalar T>
void dots(const Rows<T>& rows, Input<T> w, Output<T> out) {
  KADAPT_DISPATCH(dots<T>)(rows, w, out);
}
KADAPT_INSTANTIATE_SCALAR(dots);

template <Scalar T>
void add_rows(Output<T> y, Input<T> gains, const Rows<T>& rows) {
  KADAPT_DISPATCH(add_rows<T>)(y, gains, rows);
}
KADAPT_INSTANTIATE_SCALAR(add_rows);

template <Scalar T>
void add_conjugate_rows(Output<T> y, Input<T> gains, const Rows<T>& rows) {
  KADAPT_DISPATCH(add_conjugate_rows<T>)(y, gains, rows);
}
KADAPT_INSTANTIATE_SCALAR(add_conjugate_rows);

template <Scalar T>
void add_scaled(Output<T> y, T gain, Input<T> x) {
  KADAPT_DISPATCH(add_scaled<T>)(y, gain, x);
}
KADAPT_INSTANTIATE_SCALAR(add_scaled);

template <Scalar T>
void add_conjugate(Output<T> y, T gain, Input<T> x) {
  KADAPT_DISPATCH(add_conjugate<T>)(y, gain, x);
}
KADAPT_INSTANTIATE_SCALAR(add_conjugate);

template <Scalar T>
void add_weighted(Output<T> y, T gain, Input<RealOf<T>> k) {
  KADAPT_DISPATCH(add_weighted<T>)(y, gain, k);
}
KADAPT_INSTANTIATE_SCALAR(add_weighted);

template <Scalar T>
void scale(Output<T> y, RealOf<T> factor) {
  KADAPT_DISPATCH(scale<T>)(y, factor);
}
KADAPT_INSTANTIATE_SCALAR(scale);

template <Real R>
R squared_distance(Input<R> a, Input<R> b) {
  return KADAPT_DISPATCH(squared_distance<R>)(a, b);
}
KADAPT_INSTANTIATE_REAL(squared_distance);

template <Real R>
void rotate(Output<R> a, Output<R> b, R c, R s) {
  KADAPT_DISPATCH(rotate<R>)(a, b, c, s);
}
KADAPT_INSTANTIATE_REAL(rotate);

template <Scalar T>
RealOf<T> peak(Input<T> a) {
  return KADAPT_DISPATCH(peak<T>)(a);
}
KADAPT_INSTANTIATE_SCALAR(peak);

template <Real R>
Index argmin(Input<R> a) {
  return KADAPT_DISPATCH(argmin<R>)(a);
}
KADAPT_INSTANTIATE_REAL(argmin);

template <Real R>
Index argmax(Input<R> a) {
  return KADAPT_DISPATCH(argmax<R>)(a);
}
KADAPT_INSTANTIATE_REAL(argmax);

}  // namespace kadapt::simd
#endif
