#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kadapt/core/settings.hpp"
#include "kadapt/core/types.hpp"

namespace kadapt {

struct Range {
  double low = -kInfinity;
  double high = kInfinity;
  bool has_low = false;
  bool has_high = false;

  constexpr Range below(double bound) const { return {low, bound, has_low, false}; }
  constexpr Range up_to(double bound) const { return {low, bound, has_low, true}; }

  bool contains(double value) const {
    return (has_low ? value >= low : value > low) && (has_high ? value <= high : value < high);
  }
  /// In interval notation, as "(0, 2]".
  std::string text() const;
};

constexpr Range above(double bound) { return {.low = bound}; }
constexpr Range at_least(double bound) { return {.low = bound, .has_low = true}; }
constexpr Range between(double low, double high) { return at_least(low).up_to(high); }

/// What the first rows of a stream say about its scale.
struct Survey {
  Index dim = 1;
  /// Mean squared length of an input row.
  double energy = 1;
  /// The same, about the mean row.
  double spread = 1;
  double target_power = 1;
  /// The kernel width in force, for a filter that has one.
  double width = 1;
  /// Whether the rows are the output of a feature map.
  bool mapped = false;

  double power() const { return energy / double(dim); }
  double target_rms() const { return std::sqrt(target_power); }
};

/// A default that follows the data: `factor` times a quantity of the survey.
struct Guess {
  struct Unit {
    std::string_view name;
    double (*of)(const Survey&) = nullptr;
  };
  double factor = 1;
  Unit unit;

  friend constexpr Guess operator*(double factor, Guess guess) {
    return {factor * guess.factor, guess.unit};
  }
};

namespace follows {
constexpr Guess quantity(std::string_view name, double (*of)(const Survey&)) {
  return {1, {name, of}};
}
inline constexpr Guess kWidth = quantity("sigma", [](const Survey& s) { return s.width; });
inline constexpr Guess kTrialWidth = quantity("the best on the warm-up rows", kWidth.unit.of);
inline constexpr Guess kEnergy = quantity("mean ‖x‖²", [](const Survey& s) { return s.energy; });
inline constexpr Guess kInverseEnergy =
    quantity("1/mean ‖x‖²", [](const Survey& s) { return 1 / s.energy; });
inline constexpr Guess kTargetRms =
    quantity("rms y", [](const Survey& s) { return s.target_rms(); });
inline constexpr Guess kTargetPower =
    quantity("mean y²", [](const Survey& s) { return s.target_power; });
inline constexpr Guess kInputPower =
    quantity("mean xᵢ²", [](const Survey& s) { return s.power(); });
inline constexpr Guess kPerInput =
    quantity("1/inputs", [](const Survey& s) { return 1 / double(s.dim); });
/// The size of a weight, if the inputs are to add up to the target.
inline constexpr Guess kWeight = quantity(
    "rms y / rms ‖x‖", [](const Survey& s) { return std::sqrt(s.target_power / s.energy); });
inline constexpr Guess kWeightPower =
    quantity("mean y² / mean ‖x‖²", [](const Survey& s) { return s.target_power / s.energy; });
inline constexpr Guess kInverseTargetPower =
    quantity("1/mean y²", [](const Survey& s) { return 1 / s.target_power; });
/// For a step that multiplies the input but not the error.
inline constexpr Guess kSignStep =
    quantity("rms y / mean ‖x‖²", [](const Survey& s) { return s.target_rms() / s.energy; });
}  // namespace follows

/// One option of a filter, as users see it.
struct Field {
  enum class Kind { number, integer, numbers, choice, text };

  std::string name;
  Kind kind = Kind::number;
  std::string help;
  Range range{};
  std::vector<std::string> choices{};
  /// Absent where the default follows the data, as `rule` says in words.
  std::optional<Value> fixed_default{};
  std::string rule{};
  /// Whether a search for better settings should move it.
  bool tunable = true;

  /// The allowed values, in words.
  std::string allowed() const;
};

/// Visits the members of an options struct. Each struct has a `describe(Fields&)` that names them
/// once; listing, checking, defaults and reading from settings all follow from that.
class Fields {
 public:
  /// Reads the members from `given`. One that is absent keeps its value or, if it has a guess,
  /// takes it from `survey`. Throws UsageError for a bad value.
  Fields(const Settings& given, const Survey& survey) : given_(given), survey_(survey) {}

  void operator()(std::string_view name, double& member, Range range, std::string_view help,
                  std::optional<Guess> guess = {});
  void operator()(std::string_view name, Index& member, Range range, std::string_view help);
  /// With a guess, the default is the member's values times the guess.
  void operator()(std::string_view name, std::vector<double>& member, Range range,
                  std::string_view help, std::optional<Guess> guess = {});
  void operator()(std::string_view name, std::string& member, std::string_view help);

  void operator()(std::string_view name, bool& member, std::string_view help) {
    member = choose(name, int(member), {"false|0|no", "true|1|yes"}, help) == 1;
  }

  /// `choices` names the enumerators in order; "a|b" makes b an alias of a.
  template <class Enum>
  requires std::is_enum_v<Enum>
  void operator()(std::string_view name, Enum& member,
                  std::initializer_list<std::string_view> choices, std::string_view help) {
    member = Enum(choose(name, int(member), choices, help));
  }

  /// Keeps the latest field out of searches: it has no effect here, or it describes the problem.
  void untunable() { seen_.back().tunable = false; }

  /// Throws UsageError if a setting was given that no field has taken.
  void refuse_others(std::string_view owner) const;

  /// For a condition that involves several members.
  static void require(bool condition, std::string_view message);

  bool given(std::string_view name) const { return given_.contains(name); }
  const Survey& survey() const { return survey_; }
  const std::vector<Field>& seen() const { return seen_; }
  /// Every member's value, defaults included.
  const Settings& values() const { return values_; }

 private:
  int choose(std::string_view name, int index, std::initializer_list<std::string_view> choices,
             std::string_view help);
  /// Records the field, and returns its checked numbers.
  std::vector<double> read(Field field, std::vector<double> defaults, std::optional<Guess> guess);

  const Settings& given_;
  Survey survey_;
  std::vector<Field> seen_;
  Settings values_;
};

/// An options struct from settings, every one of which must be its own.
template <class Options>
Options read_options(const Settings& settings, std::string_view owner) {
  Fields fields(settings, {});
  Options options;
  options.describe(fields);
  fields.refuse_others(owner);
  return options;
}

/// The fields that `describe(Fields&)` visits.
template <class Describe>
std::vector<Field> list_fields(const Describe& describe) {
  const Settings none;
  Fields fields(none, {});
  describe(fields);
  return fields.seen();
}

template <class Options>
std::vector<Field> list_fields() {
  return list_fields([](Fields& fields) { Options().describe(fields); });
}

}  // namespace kadapt
