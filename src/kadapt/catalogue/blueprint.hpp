#pragma once

#include "kadapt/catalogue/catalogue.hpp"
#include "kadapt/parts/likelihood.hpp"

namespace kadapt {

/// A catalogue entry with the user's settings, checked. What is not set may depend on the data.
class Blueprint {
 public:
  /// Throws UsageError for an unknown name or a bad value.
  explicit Blueprint(std::string_view name, Settings given = {});

  const Entry& entry() const { return *entry_; }
  const Settings& given() const { return given_; }
  /// The filter's own options, then its maps', then those that all filters share.
  const std::vector<Field>& fields() const { return fields_; }
  const std::vector<const MapEntry*>& maps() const { return maps_; }
  /// Whether the filter is linear in its input rows.
  bool is_linear() const { return entry_->family != Family::kernel && maps_.empty(); }
  Index taps() const { return shared_.taps; }
  Index warm_up() const { return shared_.warm_up; }
  const Likelihood& loss() const { return shared_.loss; }

  /// The value of every option, for data like these.
  Settings resolve(const Survey& survey) const;
  bool needs_width() const { return needs_width_; }
  bool needs_levels() const { return needs_levels_; }

  /// An untrained learner, from resolved settings.
  template <Scalar T>
  std::unique_ptr<Learner<T>> build(Index dim, const Settings& resolved) const;
  template <Scalar T>
  std::unique_ptr<FeatureMap<T>> build_map(Index dim, const Settings& resolved) const;

 private:
  /// The options that belong to no one algorithm.
  struct Shared {
    std::string map_names = "none";
    Likelihood loss;
    Index taps = 1;
    Index warm_up = 0;
  };

  Shared describe(Fields& field) const;

  const Entry* entry_;
  Settings given_;
  std::vector<const MapEntry*> maps_;
  std::vector<Field> fields_;
  Shared shared_;
  std::optional<double> width_;
  bool needs_width_ = false;
  bool needs_levels_ = false;
};

}  // namespace kadapt
