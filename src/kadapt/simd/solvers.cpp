#include "kadapt/simd/solvers.hpp"

#include <numbers>

#include "kadapt/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kadapt/simd/solvers.cpp"
#include <hwy/foreach_target.h>
// Compiled once per instruction set from here on.
#include <hwy/contrib/math/math-inl.h>

#include "kadapt/simd/exp-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kadapt::simd::HWY_NAMESPACE {

template <Real R>
HWY_FLATTEN void exponentials(Output<R> values) {
  constexpr R kLargest = sizeof(R) == 4 ? 87 : 700;
  transform(
      values,
      [](auto d, auto v) HWY_ATTR {
        v = hn::Min(hn::Max(v, hn::Set(d, -kLargest)), hn::Set(d, kLargest));
        std::array<decltype(v), 1> power{hn::Mul(v, hn::Set(d, std::numbers::log2e_v<R>))};
        exp2(d, power);
        return power[0];
      },
      values.data());
}

template <Real R>
HWY_FLATTEN void logarithms(Output<R> values) {
  transform(
      values, [](auto d, auto v) HWY_ATTR { return hn::Log(d, v); }, values.data());
}

template <Real R>
HWY_FLATTEN void scaled_difference(Output<R> out, Input<R> a, Input<R> b, R gain) {
  transform(
      out,
      [&](auto d, auto u, auto v) HWY_ATTR { return hn::Mul(hn::Sub(u, v), hn::Set(d, gain)); },
      a.data(), b.data());
}

template <Real R>
HWY_FLATTEN void pair_gains(Output<R> gains, const R* s, const R* bar, const R* diagonal,
                            const R* k, R top, R own) {
  transform(
      gains,
      [&](auto d, auto slope, auto barred, auto other, auto between) HWY_ATTR {
        const auto gap = hn::Max(hn::Add(hn::Sub(hn::Set(d, top), slope), barred), hn::Zero(d));
        const auto curvature =
            hn::NegMulAdd(hn::Set(d, R(2)), between, hn::Add(other, hn::Set(d, own)));
        return hn::Div(hn::Mul(gap, gap), hn::Max(curvature, hn::Set(d, R(1e-12))));
      },
      s, bar, diagonal, k);
}

template <Real R>
HWY_FLATTEN void step_slopes(Output<R> s, const R* first, const R* second, R step, const R* bar,
                             R* barred) {
#pragma omp simd
  for (std::size_t t = 0; t < s.size(); ++t) {
    s[t] -= step * (first[t] - second[t]);
    barred[t] = s[t] + bar[t];
  }
}

}  // namespace kadapt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kadapt::simd {

template <Real R>
void exponentials(Output<R> values) {
  KADAPT_DISPATCH(exponentials<R>)(values);
}
KADAPT_INSTANTIATE_REAL(exponentials);

template <Real R>
void logarithms(Output<R> values) {
  KADAPT_DISPATCH(logarithms<R>)(values);
}
KADAPT_INSTANTIATE_REAL(logarithms);

template <Real R>
void scaled_difference(Output<R> out, Input<R> a, Input<R> b, R gain) {
  KADAPT_DISPATCH(scaled_difference<R>)(out, a, b, gain);
}
KADAPT_INSTANTIATE_REAL(scaled_difference);

template <Real R>
void pair_gains(Output<R> gains, const R* s, const R* bar, const R* diagonal, const R* k, R top,
                R own) {
  KADAPT_DISPATCH(pair_gains<R>)(gains, s, bar, diagonal, k, top, own);
}
KADAPT_INSTANTIATE_REAL(pair_gains);

template <Real R>
void step_slopes(Output<R> s, const R* first, const R* second, R step, const R* bar, R* barred) {
  KADAPT_DISPATCH(step_slopes<R>)(s, first, second, step, bar, barred);
}
KADAPT_INSTANTIATE_REAL(step_slopes);

}  // namespace kadapt::simd
#endif
