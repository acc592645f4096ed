#pragma once

#include "kadapt/core/types.hpp"

/// Operations on vectors of any length and alignment.
namespace kadapt::simd {

/// Σ aᵢ·bᵢ, over the length of `a`.
template <Scalar T>
T dot(Input<T> a, Input<T> b);

/// Σ conj(aᵢ)·bᵢ
template <Scalar T>
T inner(Input<T> a, Input<T> b);

/// Σ |aᵢ|²
template <Scalar T>
RealOf<T> energy(Input<T> a) {
  return dot<RealOf<T>>(as_real(a), as_real(a));
}

/// Σ kᵢ·wᵢ for real k.
template <Scalar T>
T weighted_sum(Input<RealOf<T>> k, Input<T> w);

/// outᵣ = Σᵢ rowsᵣᵢ·wᵢ
template <Scalar T>
void dots(const Rows<T>& rows, Input<T> w, Output<T> out);

/// y += Σᵣ gainsᵣ·rowsᵣ
template <Scalar T>
void add_rows(Output<T> y, Input<T> gains, const Rows<T>& rows);

/// y += Σᵣ gainsᵣ·conj(rowsᵣ)
template <Scalar T>
void add_conjugate_rows(Output<T> y, Input<T> gains, const Rows<T>& rows);

/// y += gain·x, over the length of `x`.
template <Scalar T>
void add_scaled(Output<T> y, T gain, Input<T> x);

/// y += gain·conj(x)
template <Scalar T>
void add_conjugate(Output<T> y, T gain, Input<T> x);

/// y += gain·k for real k.
template <Scalar T>
void add_weighted(Output<T> y, T gain, Input<RealOf<T>> k);

/// y *= factor
template <Scalar T>
void scale(Output<T> y, RealOf<T> factor);

/// ‖a − b‖²
template <Real R>
R squared_distance(Input<R> a, Input<R> b);

/// (a, b) ← (c·a + s·b, c·b − s·a)
template <Real R>
void rotate(Output<R> a, Output<R> b, R c, R s);

/// The largest magnitude of any real or imaginary part; infinite if one is NaN.
template <Scalar T>
RealOf<T> peak(Input<T> a);

/// The position of the first smallest value, or -1 if there is none.
template <Real R>
Index argmin(Input<R> a);
template <Real R>
Index argmax(Input<R> a);

}  // namespace kadapt::simd
