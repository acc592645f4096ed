#pragma once

#include "kadapt/core/types.hpp"

/// Inner products between neighbouring rows. With them, a gradient rule can take several exact
/// steps between two passes over its weights.
namespace kadapt::simd {

/// Entry k of row j is Σᵢ xⱼ[i]·conj(xⱼ₋ₖ[i]).
inline constexpr Index kLagProducts = 8;

/// For unrelated rows, in groups of four: fills the entries whose two rows share a group.
template <Scalar T>
void group_products(const Rows<T>& x, T* products);

/// For the windows of a delay line, at a cost per row that does not grow with their length. The
/// seven values past the end of the first row must be readable. Nothing is ever subtracted, so
/// silence after a loud passage gives exactly 0.
template <Scalar T>
void sliding_products(const Rows<T>& x, T* products);

}  // namespace kadapt::simd
