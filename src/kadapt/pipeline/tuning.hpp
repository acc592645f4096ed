#pragma once

#include "kadapt/pipeline/score.hpp"

namespace kadapt {

struct Tuning {
  /// The recipe given, with the best values found.
  Recipe recipe;
  Index trials = 0;
};

/// Searches the numeric options that `recipe` leaves unset, trying candidates in parallel. Each is
/// scored by its predictions of rows that it has not yet learned, after the first `skip`.
Tuning tune(ScalarType type, const Recipe& recipe, const Chunk& rows, Index skip);

}  // namespace kadapt
