#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kadapt/core/types.hpp"

namespace kadapt {

/// The value of a setting. It is held as text, the one form that C++, the command line, Python and
/// saved models share; numbers are written so that they read back exactly.
class Value {
 public:
  Value() = default;
  // NOLINTBEGIN(google-explicit-constructor): settings are written as {{"step", 0.5}}
  Value(std::string text) : text_(std::move(text)) {}
  Value(const char* text) : text_(text) {}
  Value(double number);
  Value(std::integral auto number) : text_(std::to_string(number)) {}
  Value(const std::vector<double>& numbers);
  // NOLINTEND(google-explicit-constructor)

  const std::string& text() const { return text_; }
  std::optional<double> number() const;
  /// A comma-separated list.
  std::optional<std::vector<double>> numbers() const;

  bool operator==(const Value&) const = default;

 private:
  std::string text_;
};

using Settings = std::map<std::string, Value, std::less<>>;

/// The number that the whole of `text` spells, in any locale.
std::optional<double> parse_number(std::string_view text);

std::vector<std::string_view> split(std::string_view text, char separator);
std::string_view trim(std::string_view text);

}  // namespace kadapt
