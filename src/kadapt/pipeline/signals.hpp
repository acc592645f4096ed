#pragma once

#include <functional>
#include <string>
#include <vector>

#include "kadapt/core/types.hpp"

namespace kadapt {

/// A benchmark signal, made row by row.
struct Signal {
  /// Writes the next row.
  using Generator = std::function<void(Output<double>)>;

  std::string name;
  std::string title;
  std::vector<std::string> columns;
  /// The standard deviation of the added noise, unless another is asked for.
  double noise;
  Generator (*start)(double noise, std::uint64_t seed);
};

const std::vector<Signal>& signals();
/// Throws UsageError for an unknown name.
const Signal& find_signal(std::string_view name);

}  // namespace kadapt
