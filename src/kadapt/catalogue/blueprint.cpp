#include "kadapt/catalogue/blueprint.hpp"

#include <fmt/core.h>

#include "kadapt/parts/map_stack.hpp"

namespace kadapt {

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
  std::string map_names;
  describe(fields, map_names, taps_, warm_up_);
  std::vector<std::string> known;
  for (const Field& field : fields.seen()) {
    if (std::ranges::count(known, field.name) > 0) continue;  // two maps share it
    known.push_back(field.name);
    fields_.push_back(field);
  }
  for (const auto& [key, value] : given_) {
    if (!fields.values().contains(key)) throw_unknown(fmt::format("{} option", name), key, known);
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
  Fields fields(given_, adjusted);
  std::string map_names;
  Index taps = 0;
  Index warm_up = 0;
  describe(fields, map_names, taps, warm_up);
  return fields.values();
}

void Blueprint::describe(Fields& field, std::string& map_names, Index& taps, Index& warm_up) const {
  entry_->factory.describe(field);
  map_names = "none";
  if (entry_->family == Family::linear) {
    field("map", map_names, "Feature map in front of the rule; a+b puts two side by side");
  }
  for (const MapEntry* map : maps_) map->factory.describe(field);
  taps = 1;
  field("taps", taps, between(1, limits::kInputs), "Length of a delay line kept for each input");
  warm_up = is_linear() ? 256 : 1024;
  field("warmup", warm_up, between(2, limits::kWarmUp),
        "Rows from which the defaults that follow the data are taken");
}

template <Scalar T>
std::unique_ptr<Learner<T>> Blueprint::build(Index dim, const Settings& resolved) const {
  const auto make_rule = [&](Index inputs) {
    Fields fields(resolved, {.dim = inputs, .mapped = !maps_.empty()});
    return entry_->factory.make<T>(inputs, fields);
  };
  if (maps_.empty()) return make_rule(dim);
  return std::make_unique<Mapped<T>>(build_map<T>(dim, resolved), make_rule);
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
