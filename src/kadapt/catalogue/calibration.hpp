#pragma once

#include "kadapt/catalogue/blueprint.hpp"

namespace kadapt {

/// The value of every option, with those that were not set taken from these samples. The kernel
/// width is the one with which this very filter predicts them best.
template <Scalar T>
Settings calibrate(const Blueprint& blueprint, Rows<T> x, Input<T> y);

}  // namespace kadapt
