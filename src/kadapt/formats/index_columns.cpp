#include "kadapt/formats/index_columns.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "kadapt/formats/table.hpp"

namespace kadapt {
namespace {

constexpr std::array<std::string_view, 34> kIndexWords{
    "time", "timestamp", "t",   "ts",     "date",    "datetime", "epoch", "elapsed", "seconds",
    "sec",  "secs",      "ms",  "millis", "micros",  "year",     "day",   "index",   "idx",
    "id",   "i",         "k",   "n",      "no",      "nr",       "row",   "sample",  "samples",
    "step", "frame",     "seq", "tick",   "unnamed", "zeit",     "unix"};
constexpr std::array<std::string_view, 5> kInputWords{"x", "u", "in", "input", "ramp"};

std::string first_word(std::string_view name) {
  const auto letter = [](unsigned char c) { return std::isalpha(c) != 0; };
  const auto* begin = std::ranges::find_if(name, letter);
  return lower_case({begin, std::find_if_not(begin, name.end(), letter)});
}

/// Strictly rising, and never far from the line through its ends; a short run must be on it.
bool rises_evenly(Input<double> values) {
  const Index n = std::ssize(values);
  if (n < 4) return false;
  const double step = (values.back() - values.front()) / double(n - 1);
  const double slack = (n >= 32 ? 1.0 : 0.01) * step;
  for (Index i = 1; i < n; ++i) {
    if (values[i] <= values[i - 1] || std::abs(values[i] - values[0] - step * double(i)) > slack) {
      return false;
    }
  }
  return true;
}

}  // namespace

bool is_index_column(std::string_view name, Input<double> values, bool first) {
  constexpr double kEarliestUnixTime = 1e9;
  const std::string word = first_word(name);
  const bool sorted = std::ranges::is_sorted(values);
  const bool advancing = sorted && (values.size() < 2 || values.back() > values.front());
  // A single letter may well be a temperature or a current, so it has to be seen to advance.
  if (word.size() == 1 && std::ranges::count(kIndexWords, word) > 0) {
    return advancing && (first || rises_evenly(values));
  }
  if (std::ranges::count(kIndexWords, word) > 0 || lower_case(name).ends_with("time")) {
    return sorted || std::ranges::is_sorted(values, std::greater()) || word.starts_with("time") ||
           word == "unnamed";
  }
  if (!first || std::ranges::count(kInputWords, word) > 0) return false;
  return rises_evenly(values) ||
         (advancing && values.size() >= 4 && values[0] >= kEarliestUnixTime);
}

}  // namespace kadapt
