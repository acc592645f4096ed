#pragma once

#include "kadapt/catalogue/blueprint.hpp"

namespace kadapt {

/// Feature maps by name, fitted to all their rows at once and then fixed.
class Transform {
 public:
  /// `settings` holds `map` and that map's options. Throws UsageError for a bad one.
  explicit Transform(const Settings& settings);
  static Transform load(Archive& archive);

  /// The options that a map has.
  static std::vector<Field> fields_of(const std::string& map);

  /// Without a width, takes half the median distance between rows. Landmarks are by k-means unless
  /// another rule is set. With the Nyström map's `kernel=precomputed`, rows are kernel values
  /// against the training rows.
  void fit(Rows<double> x);
  Matrix<double> apply(Rows<double> x) const;
  void apply(Rows<double> x, Grid<double> features) const;

  Index inputs() const { return inputs_; }
  Index width() const { return fitted().width(); }
  /// Every option, as now in force.
  Settings settings() const;
  Matrix<double> centres() const { return fitted().centres(); }

  void save(Archive& archive) const;

 private:
  const FeatureMap<double>& fitted() const;
  void build();
  void state(Archive& archive);

  Settings given_;
  Blueprint blueprint_;
  Index inputs_ = 0;
  Settings resolved_;
  std::unique_ptr<FeatureMap<double>> map_;
};

}  // namespace kadapt
