#pragma once

#include <string_view>

namespace kadapt {

/// What the catalogue says of a filter.
struct About {
  std::string_view name;
  /// The Python class.
  std::string_view class_name;
  std::string_view title;
  std::string_view source;
  /// False for a blind equaliser, and for a filter whose output is not an estimate of its target.
  bool learns_targets = true;
};

}  // namespace kadapt
