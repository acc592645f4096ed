// Vectors of real or complex values behind one interface, so that a primitive is written once.

#if defined(KADAPT_SIMD_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KADAPT_SIMD_LANES_INL
#undef KADAPT_SIMD_LANES_INL
#else
#define KADAPT_SIMD_LANES_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>

#include "kadapt/core/types.hpp"
#include "kadapt/simd/dispatch.hpp"

HWY_BEFORE_NAMESPACE();
namespace kadapt::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <Real R>
using Tag = hn::ScalableTag<R>;
template <Real R>
using Vec = hn::Vec<Tag<R>>;

/// How many values fill a register; at least 1.
template <Scalar T>
inline constexpr Index kWidth = std::max<Index>(hn::MaxLanes(Tag<RealOf<T>>()) / kParts<T>, 1);

/// `kCount` values of T in one register, complex ones interleaved.
template <Scalar T, Index kCount = kWidth<T>>
struct Lanes {
  using R = RealOf<T>;
  using D = hn::CappedTag<R, kCount * kParts<T>>;
  using V = hn::Vec<D>;
  static constexpr Index kSize = kCount;

  static HWY_INLINE V zero() { return hn::Zero(D()); }
  static HWY_INLINE V splat(R value) { return hn::Set(D(), value); }
  static HWY_INLINE V load(const T* from) {
    return hn::LoadU(D(), reinterpret_cast<const R*>(from));
  }
  static HWY_INLINE void store(V v, T* to) { hn::StoreU(v, D(), reinterpret_cast<R*>(to)); }
  static HWY_INLINE V add(V a, V b) { return hn::Add(a, b); }
  /// a · b + c, part by part.
  static HWY_INLINE V fma(V a, V b, V c) { return hn::MulAdd(a, b, c); }
  static HWY_INLINE R total(V v) { return hn::GetLane(hn::SumOfLanes(D(), v)); }
  static HWY_INLINE V keep_last(V v, Index count) {
    return hn::IfThenZeroElse(hn::FirstN(D(), (kCount - count) * kParts<T>), v);
  }
  static HWY_INLINE V swap_parts(V v) { return hn::Reverse2(D(), v); }
  static HWY_INLINE V conjugate(V v) {
    if constexpr (Complex<T>) {
      return hn::Xor(v, hn::OddEven(splat(R(-0.0)), zero()));
    } else {
      return v;
    }
  }
};

/// One value in ordinary registers: the end of a row, or a target without vectors.
template <Scalar T>
struct Lanes<T, 1> {
  using R = RealOf<T>;
  using V = T;
  static constexpr Index kSize = 1;

  static HWY_INLINE V zero() { return {}; }
  static HWY_INLINE V splat(R value) {
    if constexpr (Complex<T>) {
      return {value, value};
    } else {
      return value;
    }
  }
  static HWY_INLINE V load(const T* from) { return *from; }
  static HWY_INLINE void store(V v, T* to) { *to = v; }
  static HWY_INLINE V add(V a, V b) { return a + b; }
  static HWY_INLINE V fma(V a, V b, V c) {
    if constexpr (Complex<T>) {
      return {a.real() * b.real() + c.real(), a.imag() * b.imag() + c.imag()};
    } else {
      return a * b + c;
    }
  }
  static HWY_INLINE R total(V v) {
    if constexpr (Complex<T>) {
      return v.real() + v.imag();
    } else {
      return v;
    }
  }
  static HWY_INLINE V keep_last(V v, Index /*count*/) { return v; }
  static HWY_INLINE V swap_parts(V v) { return {v.imag(), v.real()}; }
  static HWY_INLINE V conjugate(V v) { return kadapt::conjugate(v); }
};

/// Accumulates Σ a·b or Σ conj(a)·b over all lanes. Complex products are put together at the end.
template <Scalar T, class L>
struct DotSum {
  typename L::V direct;
  typename L::V crossed;

  // Empty braces would not clear an Arm vector.
  HWY_INLINE DotSum() : direct(L::zero()), crossed(L::zero()) {}

  HWY_INLINE void add(typename L::V a, typename L::V b) {
    direct = L::fma(a, b, direct);
    if constexpr (Complex<T>) crossed = L::fma(a, L::swap_parts(b), crossed);
  }
  HWY_INLINE void merge(const DotSum& other) {
    direct = L::add(direct, other.direct);
    if constexpr (Complex<T>) crossed = L::add(crossed, other.crossed);
  }
  template <bool kConjugate>
  HWY_INLINE T total() const {
    if constexpr (Real<T>) {
      return L::total(direct);
    } else if constexpr (kConjugate) {
      return {L::total(direct), L::total(L::conjugate(crossed))};
    } else {
      return {L::total(L::conjugate(direct)), L::total(crossed)};
    }
  }
};

/// Accumulates Σ g·v or Σ g·conj(v), lane by lane, for numbers g and vectors v.
template <Scalar T, class L>
struct ScaledSum {
  typename L::V by_real;
  typename L::V by_imaginary;

  HWY_INLINE ScaledSum() : by_real(L::zero()), by_imaginary(L::zero()) {}

  HWY_INLINE void add(T g, typename L::V v) {
    by_real = L::fma(L::splat(std::real(g)), v, by_real);
    if constexpr (Complex<T>) by_imaginary = L::fma(L::splat(g.imag()), v, by_imaginary);
  }
  HWY_INLINE void merge(const ScaledSum& other) {
    by_real = L::add(by_real, other.by_real);
    if constexpr (Complex<T>) by_imaginary = L::add(by_imaginary, other.by_imaginary);
  }
  template <bool kConjugate>
  HWY_INLINE typename L::V value() const {
    if constexpr (Real<T>) {
      return by_real;
    } else if constexpr (kConjugate) {
      return L::add(L::conjugate(by_real), L::swap_parts(by_imaginary));
    } else {
      return L::add(by_real, L::swap_parts(L::conjugate(by_imaginary)));
    }
  }
};

template <Index kValue>
using Count = std::integral_constant<Index, kValue>;

/// Covers `at` … n - 1 by calls `body(lanes, Count<vectors>, position)`: groups of `kGroup` whole
/// registers, then ever smaller groups, then ever narrower registers.
template <Scalar T, Index kGroup, Index kCount = kWidth<T>, class Body>
HWY_INLINE void cover(Index n, const Body& body, Index at = 0) {
  for (; at + kGroup * kCount <= n; at += kGroup * kCount) {
    body(Lanes<T, kCount>(), Count<kGroup>(), at);
  }
  if (at == n) return;
  if constexpr (kGroup > 1) {
    cover<T, kGroup / 2, kCount>(n, body, at);
  } else if constexpr (kCount > 1) {
    cover<T, 1, (kCount * sizeof(T) > 16 ? kCount / 2 : 1)>(n, body, at);
  }
}

/// Calls `body(lanes)` with the widest register that `n` values fill.
template <Scalar T, Index kCount = kWidth<T>, class Body>
HWY_INLINE auto with_widest(Index n, const Body& body) {
  if constexpr (kCount > 1) {
    if (n < kCount) return with_widest<T, (kCount * sizeof(T) > 16 ? kCount / 2 : 1)>(n, body);
  }
  return body(Lanes<T, kCount>());
}

/// Replaces each value of `out` by `f(tag, a, b, …)` of the values at the same place in `in`.
template <Real R, class F, class... Pointers>
HWY_INLINE void transform(Output<R> out, const F& f, const Pointers*... in) {
  const Index n = std::ssize(out);
  Index i = 0;
  for (; i + kWidth<R> <= n; i += kWidth<R>) {
    hn::StoreU(f(Tag<R>(), hn::LoadU(Tag<R>(), in + i)...), Tag<R>(), out.data() + i);
  }
  const hn::CappedTag<R, 1> one;
  for (; i < n; ++i) hn::StoreU(f(one, hn::LoadU(one, in + i)...), one, out.data() + i);
}

}  // namespace kadapt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
