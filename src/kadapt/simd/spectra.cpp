#include "kadapt/simd/spectra.hpp"

#include "kadapt/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kadapt/simd/spectra.cpp"
#include <hwy/foreach_target.h>
// Compiled once per instruction set from here on.
#include "kadapt/simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kadapt::simd::HWY_NAMESPACE {
namespace {

/// A vector of complex values, as its two parts.
template <Real R>
struct Split {
  Vec<R> re;
  Vec<R> im;

  static HWY_INLINE Split load(const R* from, Index n) {
    return {hn::LoadU(Tag<R>(), from), hn::LoadU(Tag<R>(), from + n)};
  }
  HWY_INLINE void store(R* to, Index n) const {
    hn::StoreU(re, Tag<R>(), to);
    hn::StoreU(im, Tag<R>(), to + n);
  }
  HWY_INLINE Split plus(const Split& b) const { return {hn::Add(re, b.re), hn::Add(im, b.im)}; }
  HWY_INLINE Split minus(const Split& b) const { return {hn::Sub(re, b.re), hn::Sub(im, b.im)}; }
  HWY_INLINE Split times(const Split& b) const {
    return {hn::NegMulAdd(im, b.im, hn::Mul(re, b.re)), hn::MulAdd(im, b.re, hn::Mul(re, b.im))};
  }
  HWY_INLINE Split times_conjugate(const Split& b) const {
    return {hn::MulAdd(im, b.im, hn::Mul(re, b.re)), hn::NegMulAdd(re, b.im, hn::Mul(im, b.re))};
  }
};

}  // namespace

template <Real R>
HWY_FLATTEN void butterflies(R* values, Index n, const R* twiddles, Index half, bool undo) {
  for (Index j = 0; j < half; j += kWidth<R>) {
    const auto twiddle = Split<R>::load(twiddles + j, half);
    for (R* at = values + j; at < values + n; at += 2 * half) {
      const auto a = Split<R>::load(at, n);
      const auto b = undo ? Split<R>::load(at + half, n).times_conjugate(twiddle)
                          : Split<R>::load(at + half, n);
      a.plus(b).store(at, n);
      (undo ? a.minus(b) : a.minus(b).times(twiddle)).store(at + half, n);
    }
  }
}

template <Real R>
HWY_FLATTEN void add_spectral_product(R* sum, const R* a, const R* b, Index n, bool conjugate) {
  for (Index i = 0; i < n; i += kWidth<R>) {
    const auto left = Split<R>::load(a + i, n);
    const auto right = Split<R>::load(b + i, n);
    Split<R>::load(sum + i, n)
        .plus(conjugate ? right.times_conjugate(left) : right.times(left))
        .store(sum + i, n);
  }
}

template <Real R>
HWY_FLATTEN void add_spectral_power(R* power, const R* a, Index n) {
  for (Index i = 0; i < n; ++i) power[i] += a[i] * a[i] + a[n + i] * a[n + i];
}

}  // namespace kadapt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kadapt::simd {

template <Real R>
void butterflies(R* values, Index n, const R* twiddles, Index half, bool undo) {
  KADAPT_DISPATCH(butterflies<R>)(values, n, twiddles, half, undo);
}
KADAPT_INSTANTIATE_REAL(butterflies);

template <Real R>
void add_spectral_product(R* sum, const R* a, const R* b, Index n, bool conjugate) {
  KADAPT_DISPATCH(add_spectral_product<R>)(sum, a, b, n, conjugate);
}
KADAPT_INSTANTIATE_REAL(add_spectral_product);

template <Real R>
void add_spectral_power(R* power, const R* a, Index n) {
  KADAPT_DISPATCH(add_spectral_power<R>)(power, a, n);
}
KADAPT_INSTANTIATE_REAL(add_spectral_power);

}  // namespace kadapt::simd
#endif
