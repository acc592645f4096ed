#include "kadapt/catalogue/blueprint.hpp"

#include <fmt/core.h>

#include "kadapt/parts/linked.hpp"
#include "kadapt/parts/map_stack.hpp"

namespace kadapt {
namespace {

/// Labels and counts are noisy by nature, so by default a filter averages over more of them.
Settings for_noisy_targets(const Fields& fields) {
  Settings values = fields.values();
  for (const Field& field : fields.seen()) {
    Value& value = values.at(field.name);
    const auto number = value.number();
    if (!number || fields.given(field.name)) continue;
    if (field.name == "step") value = *number / 8;
    if ((field.name == "reg" || field.name == "noise") && field.range.contains(1))
      value = std::max(*number, 1.0);
  }
  return values;
}

}  // namespace

Blueprint::Blueprint(std::string_view name, Settings given)
    : entry_(&find_filter(name)), given_(std::move(given)) {
  const auto setting = [&](std::string_view key) {
    const auto found = given_.find(key);
    return found == given_.end() ? Value() : found->second;
  };
  if (const Value names = setting("map");
      entry_->family == Family::linear && given_.contains("map") && names != "none") {
    for (const std::string_view map : split(names.text(), '+')) {
      Fields::require(std::ranges::count(maps_, &find_map(map)) == 0, "a map is named twice");
      maps_.push_back(&find_map(map));
    }
  }

  Fields fields(given_, {});
  shared_ = describe(fields);
  fields.refuse_others(name);
  for (const Field& field : fields.seen()) {  // two maps may share one
    if (std::ranges::count(fields_, field.name, &Field::name) == 0) fields_.push_back(field);
  }

  width_ = setting("sigma").number();
  // The linear kernel's width only rescales the step, so a given step is taken at face value.
  if (!width_ && setting("kernel") == "linear" && given_.contains("step")) width_ = 1;
  const Settings plain = resolve({});
  needs_width_ = resolve({.width = 2}) != plain;
  needs_levels_ = resolve({.energy = 2, .spread = 3, .target_power = 7}) != plain;
}

Settings Blueprint::resolve(const Survey& survey) const {
  Survey adjusted = survey;
  adjusted.width = width_.value_or(survey.width);
  adjusted.mapped = !maps_.empty();
  if (!loss().is_normal()) adjusted.target_power = 1;  // the filter works on the scale of the link
  Fields fields(given_, adjusted);
  describe(fields);
  return loss().is_normal() ? fields.values() : for_noisy_targets(fields);
}

Blueprint::Shared Blueprint::describe(Fields& field) const {
  Shared shared{.warm_up = is_linear() ? 256 : 1024};
  entry_->factory.describe(field);
  if (entry_->family == Family::linear) {
    field("map", shared.map_names, "Feature map in front of the rule; a+b puts two side by side");
  }
  for (const MapEntry* map : maps_) map->factory.describe(field);
  if (entry_->about.learns_targets) shared.loss.describe(field, "loss");
  field("taps", shared.taps, between(1, limits::kInputs),
        "Length of a delay line kept for each input");
  field("warmup", shared.warm_up, between(2, limits::kWarmUp),
        "Rows from which the defaults that follow the data are taken");
  return shared;
}

template <Scalar T>
std::unique_ptr<Learner<T>> Blueprint::build(Index dim, const Settings& resolved) const {
  const auto make_rule = [&](Index inputs) {
    Fields fields(resolved, {.dim = inputs, .mapped = !maps_.empty()});
    return entry_->factory.make<T>(inputs, fields);
  };
  auto learner = maps_.empty()
                     ? make_rule(dim)
                     : std::make_unique<Mapped<T>>(build_map<T>(dim, resolved), make_rule);
  if (loss().is_normal()) return learner;
  if constexpr (Real<T>) return std::make_unique<Linked<T>>(std::move(learner), loss());
  throw UsageError("this loss needs real data");
}

template <Scalar T>
std::unique_ptr<FeatureMap<T>> Blueprint::build_map(Index dim, const Settings& resolved) const {
  std::vector<std::unique_ptr<FeatureMap<T>>> maps;
  for (const MapEntry* map : maps_) {
    Fields fields(resolved, {.dim = dim});
    maps.push_back(map->factory.make<T>(dim, fields));
  }
  if (maps.size() == 1) return std::move(maps[0]);
  return std::make_unique<MapStack<T>>(std::move(maps));
}

#define KADAPT_INSTANTIATE_BUILDERS(...)                                                         \
  template std::unique_ptr<Learner<__VA_ARGS__>> Blueprint::build(Index, const Settings&) const; \
  template std::unique_ptr<FeatureMap<__VA_ARGS__>> Blueprint::build_map(Index, const Settings&) \
      const
KADAPT_INSTANTIATE_BUILDERS(float);
KADAPT_INSTANTIATE_BUILDERS(double);
KADAPT_INSTANTIATE_BUILDERS(std::complex<float>);
KADAPT_INSTANTIATE_BUILDERS(std::complex<double>);

}  // namespace kadapt
