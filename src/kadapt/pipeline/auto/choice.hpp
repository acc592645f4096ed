#pragma once

#include "kadapt/pipeline/auto/model_search.hpp"
#include "kadapt/pipeline/recipe.hpp"

/// Between recipes, as users write them, and the terms of the search.
namespace kadapt::search {

/// The most inputs and given lags.
inline constexpr Index kMostAutoInputs = 1024;

/// What a recipe for `auto` leaves open. Past targets are used only if it asks for them, or if
/// there are no inputs.
Constraints constraints_of(const Recipe& asked, Index inputs);

/// The named filter that a candidate is, with its warm-up taking `rows` rows.
Recipe recipe_of(const Candidate& candidate, const Recipe& asked, const Excerpt& excerpt,
                 Index rows);

void candidate_state(Archive& archive, Candidate& candidate, Index signals);

}  // namespace kadapt::search
