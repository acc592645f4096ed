#pragma once

#include <nlohmann/json.hpp>

#include "kadapt/core/settings.hpp"

namespace kadapt::cli {

using Json = nlohmann::ordered_json;

/// A number or a list of them where the text is one; otherwise, infinity included, the text.
inline Json to_json(const Value& value) {
  const auto numbers = value.numbers();
  if (!numbers || !std::ranges::all_of(*numbers, is_finite<double>)) return value.text();
  if (numbers->size() > 1) return *numbers;
  const double number = numbers->front();
  return number == std::floor(number) && std::abs(number) < 1e15 ? Json(Index(number))
                                                                 : Json(number);
}

inline Json to_json(const Settings& settings) {
  Json object = Json::object();
  for (const auto& [key, value] : settings) object[key] = to_json(value);
  return object;
}

/// Bytes that are not UTF-8, as in a column's name, are replaced.
inline std::string to_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace kadapt::cli
