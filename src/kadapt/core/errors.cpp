#include "kadapt/core/errors.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace kadapt {
namespace {

Index edit_distance(std::string_view from, std::string_view to) {
  std::vector<Index> costs(to.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const char letter : from) {
    Index diagonal = costs[0]++;
    for (std::size_t j = 0; j < to.size(); ++j) {
      const Index replaced = diagonal + Index(letter != to[j]);
      diagonal = std::exchange(costs[j + 1], std::min({replaced, costs[j] + 1, costs[j + 1] + 1}));
    }
  }
  return costs.back();
}

}  // namespace

RowError::RowError(Kind kind, Index row, const std::string& cause)
    : DataError(fmt::format("row {}: {}", row, cause)), kind_(kind), row_(row), cause_(cause) {}

void throw_unknown(std::string_view what, std::string_view name,
                   const std::vector<std::string>& known) {
  constexpr std::size_t kLongestList = 16;
  std::string message = fmt::format("unknown {} '{}'", what, name);
  if (!known.empty()) {
    const auto distance = [&](const std::string& other) { return edit_distance(name, other); };
    message += fmt::format("; did you mean '{}'?", *std::ranges::min_element(known, {}, distance));
    if (known.size() <= kLongestList)
      message += fmt::format(" (known: {})", fmt::join(known, ", "));
  }
  throw UsageError(message);
}

void require_within_limit(std::string_view what, Index amount, Index limit) {
  if (amount > limit) {
    throw UsageError(fmt::format("{} {} are more than the limit of {}", amount, what, limit));
  }
}

}  // namespace kadapt
