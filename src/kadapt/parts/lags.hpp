#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kadapt/core/types.hpp"

namespace kadapt {

/// Delays of one signal, in increasing order: 0 is the current sample.
using Lags = std::vector<Index>;

/// From `first` to `last`, inclusive.
Lags lag_range(Index first, Index last);

/// Reads "0:9", "1:3,12,24" or "none". Throws UsageError.
Lags parse_lags(std::string_view text);
std::string format_lags(const Lags& lags);

}  // namespace kadapt
