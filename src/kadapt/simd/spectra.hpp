#pragma once

#include "kadapt/core/types.hpp"

/// The steps of a Fourier transform and of a convolution. A complex array is its n real parts
/// followed by its n imaginary ones, and every length is a multiple of 16.
namespace kadapt::simd {

/// One radix-2 stage on pairs `half` apart: (a, b) ← (a + b, (a − b)·t) or, to undo it but for a
/// factor of 2, (a + b·conj(t), a − b·conj(t)). `twiddles` is a complex array of length `half`.
template <Real R>
void butterflies(R* values, Index n, const R* twiddles, Index half, bool undo);

/// sum += a·b or, with `conjugate`, conj(a)·b.
template <Real R>
void add_spectral_product(R* sum, const R* a, const R* b, Index n, bool conjugate);

/// power += |a|², for a real `power`.
template <Real R>
void add_spectral_power(R* power, const R* a, Index n);

}  // namespace kadapt::simd
