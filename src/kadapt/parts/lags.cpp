#include "kadapt/parts/lags.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "kadapt/core/errors.hpp"
#include "kadapt/core/limits.hpp"
#include "kadapt/core/settings.hpp"

namespace kadapt {

Lags lag_range(Index first, Index last) {
  require_within_limit("lags", last - first + 1, limits::kInputs);
  Lags lags(std::max<Index>(last - first + 1, 0));
  std::iota(lags.begin(), lags.end(), first);
  return lags;
}

Lags parse_lags(std::string_view text) {
  Lags lags;
  if (trim(text) == "none") return lags;
  const auto read = [&](std::string_view piece) {
    const auto lag = parse_number(trim(piece));
    if (!lag || *lag != std::floor(*lag) || *lag < 0 || *lag > double(limits::kLag)) {
      throw UsageError(
          fmt::format("lags are whole numbers from 0 to {}, written as in 0:9 or 1:3,12; not '{}'",
                      limits::kLag, text));
    }
    return Index(*lag);
  };
  for (const std::string_view item : split(text, ',')) {
    const auto colon = item.find(':');
    const Index first = read(item.substr(0, colon));
    const Index last = colon == std::string_view::npos ? first : read(item.substr(colon + 1));
    if (last < first) throw UsageError(fmt::format("in the lags '{}', A:B needs A ≤ B", text));
    const Lags run = lag_range(first, last);
    lags.insert(lags.end(), run.begin(), run.end());
    require_within_limit("lags", std::ssize(lags), limits::kInputs);
  }
  std::ranges::sort(lags);
  lags.erase(std::unique(lags.begin(), lags.end()), lags.end());
  return lags;
}

std::string format_lags(const Lags& lags) {
  std::string text;
  for (std::size_t first = 0, last = 0; first < lags.size(); first = ++last) {
    while (last + 1 < lags.size() && lags[last + 1] == lags[last] + 1) ++last;
    text += fmt::format("{}{}", text.empty() ? "" : ",", lags[first]);
    if (last > first) text += fmt::format(":{}", lags[last]);
  }
  return text.empty() ? "none" : text;
}

}  // namespace kadapt
