#pragma once

#include <cstdint>

#include "kadapt/core/matrix.hpp"

/// Ways to pick at most `count` representatives of a set of rows.
namespace kadapt::landmarks {

/// At random, without replacement.
template <Real R>
Matrix<R> uniform(Rows<R> rows, Index count, std::uint64_t seed);

/// Each is the row farthest from those before it; the first is the one nearest the mean.
template <Real R>
Matrix<R> farthest(Rows<R> rows, Index count);

/// Lloyd's iteration from a uniform choice. An empty cluster stays where it is.
template <Real R>
Matrix<R> kmeans(Rows<R> rows, Index count, std::uint64_t seed);

}  // namespace kadapt::landmarks
