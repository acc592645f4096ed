#pragma once

#include "kadapt/core/matrix.hpp"

namespace kadapt {

/// The discrete Fourier transform, of any length; fastest for powers of two. The inverse divides
/// by the length.
Vector<std::complex<double>> fourier_transform(Input<std::complex<double>> values,
                                               bool inverse = false);

}  // namespace kadapt
