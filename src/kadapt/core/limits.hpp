#pragma once

#include "kadapt/core/types.hpp"

/// Sizes past which a request is refused at once, instead of running out of memory.
namespace kadapt::limits {

/// Inputs per row, once lags and features are expanded.
inline constexpr Index kInputs = 65'536;
inline constexpr Index kLag = 1'000'000;
/// Centres of a filter whose cost is linear in their number.
inline constexpr Index kCentres = 10'000'000;
/// Centres or inputs of a filter that keeps a square matrix.
inline constexpr Index kMatrixSide = 8'192;
/// Past samples that one update reuses.
inline constexpr Index kOrder = 256;
inline constexpr Index kWarmUp = 100'000;
inline constexpr Index kThreads = 1'024;
inline constexpr Index kColumns = 65'536;
inline constexpr Index kLineBytes = 16 << 20;
/// Values of a table or an image that is held in memory.
inline constexpr Index kCells = Index(1) << 29;
/// Names in a column of classes.
inline constexpr Index kClasses = 1'000;

/// The largest magnitude of a sample: sums of squares must stay finite.
template <Scalar T>
inline constexpr RealOf<T> kMagnitude = std::same_as<RealOf<T>, float> ? RealOf<T>(1e15)
                                                                       : RealOf<T>(1e100);

}  // namespace kadapt::limits
