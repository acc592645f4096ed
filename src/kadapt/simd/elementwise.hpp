#pragma once

#include "kadapt/core/types.hpp"

/// Operations on each element by itself, over the length of the first argument.
namespace kadapt::simd {

/// outᵢ = |aᵢ|
template <Scalar T>
void magnitudes(Output<RealOf<T>> out, Input<T> a);

/// outᵢ = aᵢ·bᵢ for real b. `out` may be `a`.
template <Scalar T>
void multiply_each(Output<T> out, Input<T> a, Input<RealOf<T>> b);

/// outᵢ = top / (aᵢ + offset), or 0 where that divides by 0. `out` may be `a`.
template <Real R>
void reciprocals(Output<R> out, Input<R> a, R offset, R top);

/// outᵢ = -1, 0 or 1, as aᵢ is.
template <Real R>
void signs(Output<R> out, Input<R> a);

/// Moves each wᵢ towards 0 by levelsᵢ, and no further.
template <Scalar T>
void shrink(Output<T> w, Input<RealOf<T>> levels);

/// aᵢ ← max(aᵢ, floor); returns their sum.
template <Real R>
R raise_to(Output<R> a, R floor);

/// powerᵢ ← keep·powerᵢ + (1 − keep)·|aᵢ|²
template <Scalar T>
void follow_power(Output<RealOf<T>> power, Input<T> a, RealOf<T> keep);

}  // namespace kadapt::simd
