#include "kadapt/catalogue/transform.hpp"

#include "kadapt/catalogue/guard.hpp"
#include "kadapt/core/interrupt.hpp"
#include "kadapt/core/parallel.hpp"
#include "kadapt/parts/kernel.hpp"
#include "kadapt/parts/precomputed_map.hpp"

namespace kadapt {
namespace {

bool is_precomputed(const Settings& settings) {
  return settings.contains("kernel") && settings.at("kernel") == "precomputed";
}

/// Maps hang on a linear rule, any of which serves to check their settings.
Blueprint blueprint_for(Settings settings) {
  const std::string map = settings["map"].text();
  std::vector<std::string> known{"map"};
  for (const Field& field : Transform::fields_of(map)) known.push_back(field.name);
  for (const auto& [key, value] : settings) {
    if (std::ranges::count(known, key) == 0) throw_unknown(map + " option", key, known);
  }
  if (is_precomputed(settings)) {
    Fields::require(map == "nystrom", "a precomputed kernel is for the nystrom map alone");
    settings.erase("kernel");
  }
  if (std::ranges::count(known, "landmarks") > 0) settings.try_emplace("landmarks", "kmeans");
  return Blueprint("lms", settings);
}

}  // namespace

Transform::Transform(const Settings& settings)
    : given_(settings), blueprint_(blueprint_for(settings)) {}

std::vector<Field> Transform::fields_of(const std::string& map) {
  return list_fields([&](Fields& fields) {
    for (const std::string_view name : split(map, '+')) find_map(name).factory.describe(fields);
  });
}

void Transform::fit(Rows<double> x) {
  constexpr Index kMostPreviewed = 4096;
  if (x.count < 1 || x.dim < 1) throw UsageError("a map needs at least one row and one input");
  check_samples<double>(x, {});
  inputs_ = x.dim;
  resolved_ = blueprint_.resolve({.dim = x.dim, .width = median_distance(x) / 2});
  build();
  if (is_precomputed(given_)) return map_->preview(x);
  const Index step = (x.count + kMostPreviewed - 1) / kMostPreviewed;
  const Rows<double> sample{x.data, (x.count + step - 1) / step, x.dim, x.stride * step};
  map_->preview(sample);
  const bool learns = resolved_.contains("landmarks") && !map_->wants_preview();
  for (Index done = 0; learns && done < sample.count; map_->exchange()) {
    done += map_->advance(sample.rows(done, sample.count - done)).count;
  }
}

Matrix<double> Transform::apply(Rows<double> x) const {
  Matrix<double> features(x.count, width());
  apply(x, features.grid());
  return features;
}

void Transform::apply(Rows<double> x, Grid<double> features) const {
  constexpr Index kRowsPerTask = 192;
  if (features.dim != width() || features.count != x.count)
    throw UsageError("there must be a row of features for each row");
  if (x.dim != inputs_)
    throw UsageError("the rows do not have the inputs that the map was fitted to");
  check_samples<double>(x, {});
  parallel_for((x.count + kRowsPerTask - 1) / kRowsPerTask, [&](Index task) {
    stop_if_interrupted();
    const Index first = task * kRowsPerTask;
    const Index count = std::min(kRowsPerTask, x.count - first);
    map_->transform(x.rows(first, count), features.rows(first, count));
  });
}

void Transform::build() {
  if (is_precomputed(given_)) {
    resolved_["kernel"] = given_.at("kernel");
    map_ = std::make_unique<PrecomputedMap>(inputs_,
                                            Index(*blueprint_.resolve({}).at("budget").number()));
  } else {
    map_ = blueprint_.build_map<double>(inputs_, resolved_);
  }
}

const FeatureMap<double>& Transform::fitted() const {
  if (!map_) throw UsageError("the map has not been fitted");
  return *map_;
}

Settings Transform::settings() const {
  Settings all{{"map", given_.at("map")}};
  for (const Field& field : fields_of(all["map"].text())) {
    if (resolved_.contains(field.name)) all[field.name] = resolved_.at(field.name);
  }
  return all;
}

Transform Transform::load(Archive& archive) {
  Settings given;
  archive("given", given);
  Transform transform(given);
  transform.state(archive);
  return transform;
}

void Transform::save(Archive& archive) const {
  fitted();
  auto& self = const_cast<Transform&>(*this);  // an archive that writes changes nothing
  archive("given", self.given_);
  self.state(archive);
}

void Transform::state(Archive& archive) {
  archive("map inputs", inputs_, limits::kInputs);
  Archive::require(inputs_ > 0, "map inputs");
  archive("resolved", resolved_);
  if (archive.loading()) build();
  map_->state(archive);
}

}  // namespace kadapt
