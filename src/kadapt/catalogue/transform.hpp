#pragma once

#include "kadapt/catalogue/blueprint.hpp"

namespace kadapt {

/// Feature maps by name, fitted to all their rows at once and then fixed.
class Transform {
 public:
  /// `settings` holds `map` and that map's options. Throws UsageError for a bad one.
  explicit Transform(const Settings& settings);

  /// The options that a map has.
  static std::vector<Field> fields_of(const std::string& map);

  /// Without a width, takes half the median distance between rows. Landmarks are by k-means unless
  /// another rule is set.
  void fit(Rows<double> x);
  Matrix<double> apply(Rows<double> x) const;

  Index inputs() const { return inputs_; }
  Index width() const { return map_->width(); }
  const Settings& settings() const { return resolved_; }
  Matrix<double> centres() const { return map_->centres(); }

  void state(Archive& archive);

 private:
  Blueprint blueprint_;
  Index inputs_ = 0;
  Settings resolved_;
  std::unique_ptr<FeatureMap<double>> map_;
};

}  // namespace kadapt
