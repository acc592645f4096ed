#pragma once

#include <optional>
#include <string>

#include "kadapt/core/archive.hpp"
#include "kadapt/parts/embedding.hpp"

namespace kadapt {

/// The lags of every input and of the target.
struct Window {
  /// One list for each input or, as users give it, one for them all.
  std::optional<std::vector<Lags>> inputs{};
  std::optional<Lags> target{};

  bool given() const { return inputs || target; }
  bool operator==(const Window&) const = default;

  /// With a list for each of `count` inputs, and what is not given empty.
  Window completed(Index count) const;
  /// These need a completed window. The target is the signal after the last input.
  std::vector<Taps> taps() const;
  Index size() const;
  Index depth() const;
};

/// Reads lags for the inputs: "0:9" for all, or "0:3/20:24" for each in turn.
std::vector<Lags> parse_input_lags(std::string_view text);
std::string format_input_lags(const std::vector<Lags>& lags);

/// Everything that says how a stream is to be learned.
struct Recipe {
  std::string filter = "auto";
  Settings settings{};
  Window lags{};
  /// What the kernel part sees, where that differs.
  Window kernel_lags{};
  bool scale = true;

  bool automatic() const { return filter == "auto"; }
  bool operator==(const Recipe&) const = default;

  /// Throws UsageError for an unknown filter or a bad setting.
  void check() const;
  /// Checks the lags against the number of inputs, and completes them as a named filter takes them.
  Recipe completed(Index inputs) const;
  /// The command-line options that give this recipe.
  std::string flags() const;
  void state(Archive& archive);
};

}  // namespace kadapt
