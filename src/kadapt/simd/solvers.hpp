#pragma once

#include "kadapt/core/types.hpp"

/// The inner loops of the batch solvers.
namespace kadapt::simd {

/// values ← exp(values), for arguments cut off at ±700 (±87 in single precision).
template <Real R>
void exponentials(Output<R> values);

/// values ← ln(values), for positive arguments.
template <Real R>
void logarithms(Output<R> values);

/// out = gain·(a − b)
template <Real R>
void scaled_difference(Output<R> out, Input<R> a, Input<R> b, R gain);

/// SMO's choice of a second variable: gainsₜ = (top − sₜ + barₜ)² / max(own + diagonalₜ − 2·kₜ,
/// 1e-12), or 0 where that bracket is negative. A bar of −∞ rules a variable out.
template <Real R>
void pair_gains(Output<R> gains, const R* s, const R* bar, const R* diagonal, const R* k, R top,
                R own);

/// s −= step·(first − second), and then barred = s + bar.
template <Real R>
void step_slopes(Output<R> s, const R* first, const R* second, R step, const R* bar, R* barred);

}  // namespace kadapt::simd
