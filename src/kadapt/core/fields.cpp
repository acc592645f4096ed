#include "kadapt/core/fields.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "kadapt/core/errors.hpp"

namespace kadapt {
namespace {

constexpr std::size_t kLongestList = 1024;

bool admits(const Field& field, const std::vector<double>& numbers) {
  if (numbers.size() > (field.kind == Field::Kind::numbers ? kLongestList : 1)) return false;
  return std::ranges::all_of(numbers, [&](double number) {
    return field.range.contains(number) &&
           (field.kind != Field::Kind::integer || number == std::floor(number));
  });
}

}  // namespace

std::string Range::text() const {
  return fmt::format("{}{}, {}{}", has_low ? '[' : '(', low, high, has_high ? ']' : ')');
}

std::string Field::allowed() const {
  switch (kind) {
    case Kind::number:
      return "a number in " + range.text();
    case Kind::integer:
      return "a whole number in " + range.text();
    case Kind::numbers:
      return "a list of numbers in " + range.text();
    case Kind::choice:
      return fmt::format("{}", fmt::join(choices, ", "));
    case Kind::text:
      break;
  }
  return "text";
}

void Fields::operator()(std::string_view name, double& member, Range range, std::string_view help,
                        std::optional<Guess> guess) {
  const Field field{std::string(name), Field::Kind::number, std::string(help), range};
  member = read(field, {guess ? 1.0 : member}, guess)[0];
}

void Fields::operator()(std::string_view name, Index& member, Range range, std::string_view help) {
  const Field field{std::string(name), Field::Kind::integer, std::string(help), range};
  member = Index(read(field, {double(member)}, {})[0]);
}

void Fields::operator()(std::string_view name, std::vector<double>& member, Range range,
                        std::string_view help, std::optional<Guess> guess) {
  member = read({std::string(name), Field::Kind::numbers, std::string(help), range}, member, guess);
}

void Fields::operator()(std::string_view name, std::string& member, std::string_view help) {
  seen_.push_back({.name = std::string(name),
                   .kind = Field::Kind::text,
                   .help = std::string(help),
                   .fixed_default = member});
  if (const auto found = given_.find(name); found != given_.end()) member = found->second.text();
  values_[std::string(name)] = member;
}

void Fields::refuse_others(std::string_view owner) const {
  std::vector<std::string> known;
  for (const auto& [key, value] : values_) known.push_back(key);
  for (const auto& [key, value] : given_) {
    if (!values_.contains(key)) throw_unknown(fmt::format("{} option", owner), key, known);
  }
}

void Fields::require(bool condition, std::string_view message) {
  if (!condition) throw UsageError(std::string(message));
}

int Fields::choose(std::string_view name, int index,
                   std::initializer_list<std::string_view> choices, std::string_view help) {
  Field field{std::string(name), Field::Kind::choice, std::string(help)};
  for (const std::string_view choice : choices) field.choices.emplace_back(split(choice, '|')[0]);
  field.fixed_default = field.choices[index];
  if (const auto found = given_.find(name); found != given_.end()) {
    const std::string& text = found->second.text();
    const auto* match = std::ranges::find_if(choices, [&](std::string_view choice) {
      return std::ranges::count(split(choice, '|'), text);
    });
    if (match == choices.end()) throw_unknown(name, text, field.choices);
    index = int(match - choices.begin());
  }
  values_[field.name] = field.choices[index];
  seen_.push_back(std::move(field));
  return index;
}

std::vector<double> Fields::read(Field field, std::vector<double> defaults,
                                 std::optional<Guess> guess) {
  if (guess) {
    for (double& number : defaults) number *= guess->factor;
    field.rule = defaults == std::vector{1.0}
                     ? std::string(guess->unit.name)
                     : fmt::format("{:g} × {}", fmt::join(defaults, ", "), guess->unit.name);
    for (double& number : defaults) number *= guess->unit.of(survey_);
  } else {
    field.fixed_default = defaults;
  }
  std::vector<double> numbers = std::move(defaults);
  if (const auto found = given_.find(field.name); found != given_.end()) {
    const auto parsed = found->second.numbers();
    if (!parsed || !admits(field, *parsed)) {
      throw UsageError(fmt::format("{} must be {}, not '{}'", field.name, field.allowed(),
                                   found->second.text()));
    }
    numbers = *parsed;
  } else if (!admits(field, numbers)) {
    throw DataError(
        fmt::format("the data are too large or too small to give a default for {}; "
                    "rescale them or set it",
                    field.name));
  }
  values_[field.name] = numbers;
  seen_.push_back(std::move(field));
  return numbers;
}

}  // namespace kadapt
