#include "kadapt/catalogue/transform.hpp"

#include "kadapt/catalogue/guard.hpp"
#include "kadapt/core/interrupt.hpp"
#include "kadapt/core/parallel.hpp"
#include "kadapt/parts/kernel.hpp"

namespace kadapt {
namespace {

/// Maps hang on a linear rule, any of which serves to check their settings.
Blueprint blueprint_for(Settings settings) {
  const std::string map = settings["map"].text();
  std::vector<std::string> known{"map"};
  for (const Field& field : Transform::fields_of(map)) known.push_back(field.name);
  for (const auto& [key, value] : settings) {
    if (std::ranges::count(known, key) == 0) throw_unknown(map + " option", key, known);
  }
  if (std::ranges::count(known, "landmarks") > 0) settings.try_emplace("landmarks", "kmeans");
  return Blueprint("lms", settings);
}

}  // namespace

Transform::Transform(const Settings& settings) : blueprint_(blueprint_for(settings)) {}

std::vector<Field> Transform::fields_of(const std::string& map) {
  const Settings none;
  Fields fields(none, {});
  for (const std::string_view name : split(map, '+')) find_map(name).factory.describe(fields);
  return fields.seen();
}

void Transform::fit(Rows<double> x) {
  constexpr Index kMostPreviewed = 4096;
  if (x.count < 1 || x.dim < 1) throw UsageError("a map needs at least one row and one input");
  check_samples<double>(x, {});
  inputs_ = x.dim;
  resolved_ = blueprint_.resolve({.dim = x.dim, .width = median_distance(x) / 2});
  map_ = blueprint_.build_map<double>(x.dim, resolved_);
  const Index step = (x.count + kMostPreviewed - 1) / kMostPreviewed;
  const Rows<double> sample{x.data, (x.count + step - 1) / step, x.dim, x.stride * step};
  map_->preview(sample);
  const bool learns = resolved_.contains("landmarks") && !map_->wants_preview();
  for (Index done = 0; learns && done < sample.count; map_->exchange()) {
    done += map_->advance(sample.rows(done, sample.count - done)).count;
  }
}

Matrix<double> Transform::apply(Rows<double> x) const {
  constexpr Index kRowsPerTask = 192;
  if (x.dim != inputs_)
    throw UsageError("the rows do not have the inputs that the map was fitted to");
  check_samples<double>(x, {});
  Matrix<double> features(x.count, width());
  parallel_for((x.count + kRowsPerTask - 1) / kRowsPerTask, [&](Index task) {
    stop_if_interrupted();
    const Index first = task * kRowsPerTask;
    const Index count = std::min(kRowsPerTask, x.count - first);
    map_->transform(x.rows(first, count), features.grid().rows(first, count));
  });
  return features;
}

void Transform::state(Archive& archive) {
  archive("map inputs", inputs_, limits::kInputs);
  Archive::require(inputs_ > 0, "map inputs");
  archive("resolved", resolved_);
  if (archive.loading()) map_ = blueprint_.build_map<double>(inputs_, resolved_);
  map_->state(archive);
}

}  // namespace kadapt
