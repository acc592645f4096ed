#pragma once

#include "kadapt/catalogue/catalogue.hpp"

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
  Index taps() const { return taps_; }
  Index warm_up() const { return warm_up_; }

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
  void describe(Fields& field, std::string& map_names, Index& taps, Index& warm_up) const;

  const Entry* entry_;
  Settings given_;
  std::vector<const MapEntry*> maps_;
  std::vector<Field> fields_;
  Index taps_ = 1;
  Index warm_up_ = 0;
  std::optional<double> width_;
  bool needs_width_ = false;
  bool needs_levels_ = false;
};

}  // namespace kadapt
