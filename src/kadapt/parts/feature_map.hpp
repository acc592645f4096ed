#pragma once

#include <memory>
#include <optional>

#include "kadapt/parts/learner.hpp"

namespace kadapt {

/// Turns input rows into rows of `width()` features, for a linear rule to learn from.
template <Scalar T>
class FeatureMap {
 public:
  /// The most rows that `advance` takes at once.
  static constexpr Index kBlockRows = 48;

  FeatureMap() = default;
  FeatureMap(const FeatureMap&) = delete;
  FeatureMap& operator=(const FeatureMap&) = delete;
  virtual ~FeatureMap() = default;

  virtual Index width() const = 0;
  /// How many features are in use.
  virtual Index size() const { return width(); }
  virtual bool at_budget() const { return false; }
  virtual Matrix<double> centres() const { return {}; }

  virtual void transform(Rows<T> x, Grid<T> features) const = 0;

  /// Features for the leading rows of x, which the map may also learn from. They last until the
  /// next call. Call `exchange` once the rule has learned them.
  virtual Rows<T> advance(Rows<T> x) {
    features_.resize(std::min(x.count, kBlockRows), width());
    transform(x.rows(0, features_.count()), features_.grid());
    return features_.grid();
  }
  virtual std::optional<Exchange> exchange() { return std::nullopt; }

  virtual bool wants_preview() const { return false; }
  virtual void preview(Rows<T> /*x*/) {}

  /// Between the rule's `width()` weights and the `size()` that users see.
  virtual std::vector<T> publish(std::vector<T> weights) const { return weights; }
  virtual std::vector<T> unpublish(std::vector<T> weights) const { return weights; }

  virtual void state(Archive& /*archive*/) {}

 protected:
  Matrix<T> features_;
};

/// A feature map feeding a linear rule.
template <Scalar T>
class Mapped : public Learner<T> {
 public:
  /// `make_rule(width)` makes the rule for that many features.
  template <class MakeRule>
  Mapped(std::unique_ptr<FeatureMap<T>> map, const MakeRule& make_rule)
      : map_(std::move(map)), rule_(make_rule(map_->width())) {}

  T update(Input<T> x, T y) override { return this->run_one(x, y); }
  void run(const Batch<T>& batch) override;
  void predict(const Batch<T>& batch) const override;

  Index size() const override { return map_->size(); }
  bool at_budget() const override { return map_->at_budget(); }
  std::vector<T> weights() const override { return map_->publish(rule_->weights()); }
  void set_weights(Input<T> weights) override;
  Matrix<double> centres() const override { return map_->centres(); }
  bool wants_preview() const override { return map_->wants_preview(); }
  void preview(Rows<T> x) override { map_->preview(x); }
  void state(Archive& archive) override;

 private:
  std::unique_ptr<FeatureMap<T>> map_;
  std::unique_ptr<Learner<T>> rule_;
};

}  // namespace kadapt
