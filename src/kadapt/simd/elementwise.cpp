// These loops are simple enough for the compiler to vectorise, once for each instruction set.

#include "kadapt/simd/elementwise.hpp"

#include "kadapt/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kadapt/simd/elementwise.cpp"
#include <hwy/foreach_target.h>
// Compiled once per instruction set from here on.
#include "kadapt/simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kadapt::simd::HWY_NAMESPACE {

template <Scalar T>
HWY_FLATTEN void magnitudes(Output<RealOf<T>> out, Input<T> a) {
  for (std::size_t i = 0; i < out.size(); ++i) out[i] = magnitude(a[i]);
}

template <Scalar T>
HWY_FLATTEN void multiply_each(Output<T> out, Input<T> a, Input<RealOf<T>> b) {
  for (std::size_t i = 0; i < out.size(); ++i) out[i] = a[i] * b[i];
}

template <Real R>
HWY_FLATTEN void reciprocals(Output<R> out, Input<R> a, R offset, R top) {
  for (std::size_t i = 0; i < out.size(); ++i) out[i] = ratio(top, a[i] + offset);
}

template <Real R>
HWY_FLATTEN void signs(Output<R> out, Input<R> a) {
  for (std::size_t i = 0; i < out.size(); ++i)
    out[i] = (a[i] > 0 ? R(1) : R(0)) - (a[i] < 0 ? R(1) : R(0));
}

template <Scalar T>
HWY_FLATTEN void shrink(Output<T> w, Input<RealOf<T>> levels) {
  for (std::size_t i = 0; i < w.size(); ++i) w[i] = shrunk(w[i], levels[i]);
}

template <Real R>
HWY_FLATTEN R raise_to(Output<R> a, R floor) {
  R sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t i = 0; i < a.size(); ++i) {
    a[i] = a[i] > floor ? a[i] : floor;
    sum += a[i];
  }
  return sum;
}

template <Scalar T>
HWY_FLATTEN void follow_power(Output<RealOf<T>> power, Input<T> a, RealOf<T> keep) {
  for (std::size_t i = 0; i < power.size(); ++i)
    power[i] = keep * power[i] + (1 - keep) * squared(a[i]);
}

}  // namespace kadapt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kadapt::simd {

template <Scalar T>
void magnitudes(Output<RealOf<T>> out, Input<T> a) {
  KADAPT_DISPATCH(magnitudes<T>)(out, a);
}
KADAPT_INSTANTIATE_SCALAR(magnitudes);

template <Scalar T>
void multiply_each(Output<T> out, Input<T> a, Input<RealOf<T>> b) {
  KADAPT_DISPATCH(multiply_each<T>)(out, a, b);
}
KADAPT_INSTANTIATE_SCALAR(multiply_each);

template <Real R>
void reciprocals(Output<R> out, Input<R> a, R offset, R top) {
  KADAPT_DISPATCH(reciprocals<R>)(out, a, offset, top);
}
KADAPT_INSTANTIATE_REAL(reciprocals);

template <Real R>
void signs(Output<R> out, Input<R> a) {
  KADAPT_DISPATCH(signs<R>)(out, a);
}
KADAPT_INSTANTIATE_REAL(signs);

template <Scalar T>
void shrink(Output<T> w, Input<RealOf<T>> levels) {
  KADAPT_DISPATCH(shrink<T>)(w, levels);
}
KADAPT_INSTANTIATE_SCALAR(shrink);

template <Real R>
R raise_to(Output<R> a, R floor) {
  return KADAPT_DISPATCH(raise_to<R>)(a, floor);
}
KADAPT_INSTANTIATE_REAL(raise_to);

template <Scalar T>
void follow_power(Output<RealOf<T>> power, Input<T> a, RealOf<T> keep) {
  KADAPT_DISPATCH(follow_power<T>)(power, a, keep);
}
KADAPT_INSTANTIATE_SCALAR(follow_power);

}  // namespace kadapt::simd
#endif
