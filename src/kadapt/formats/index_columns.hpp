#pragma once

#include <string_view>

#include "kadapt/core/types.hpp"

namespace kadapt {

/// Whether a column only counts rows or tells the time, judged by its name and its first values.
/// One with an unfamiliar name must be the first, and rise in even steps.
bool is_index_column(std::string_view name, Input<double> values, bool first);

}  // namespace kadapt
