#include "kadapt/core/settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>

namespace kadapt {

Value::Value(double number) : text_(fmt::format("{}", number)) {}

Value::Value(const std::vector<double>& numbers)
    : text_(fmt::format("{}", fmt::join(numbers, ","))) {}

std::optional<double> Value::number() const { return parse_number(trim(text_)); }

std::optional<std::vector<double>> Value::numbers() const {
  std::vector<double> all;
  for (const std::string_view item : split(text_, ',')) {
    const auto number = parse_number(trim(item));
    if (!number) return std::nullopt;
    all.push_back(*number);
  }
  return all;
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double number = 0;
  const auto result = std::from_chars(text.data(), text.data() + text.size(), number);
  if (result.ec != std::errc{} || result.ptr != text.data() + text.size()) return std::nullopt;
  return number;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  pieces.push_back(text);
  return pieces;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kBlank = " \t\r\n";
  const auto first = text.find_first_not_of(kBlank);
  if (first == std::string_view::npos) return text.substr(0, 0);
  return text.substr(first, text.find_last_not_of(kBlank) + 1 - first);
}

}  // namespace kadapt
