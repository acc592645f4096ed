#pragma once

#include <vector>

#include "kadapt/simd/vectors.hpp"

namespace kadapt {

/// Appends the positions of the `count` largest of `values`, which it spoils.
template <Real R>
void take_largest(Output<R> values, Index count, std::vector<Index>& positions) {
  for (Index taken = 0; taken < std::min(count, std::ssize(values)); ++taken) {
    positions.push_back(simd::argmax<R>(values));
    values[positions.back()] = -std::numeric_limits<R>::infinity();
  }
}

}  // namespace kadapt
