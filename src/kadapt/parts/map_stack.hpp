#pragma once

#include "kadapt/parts/feature_map.hpp"

namespace kadapt {

/// Several feature maps side by side, of which at most one learns from its input.
template <Scalar T>
class MapStack final : public FeatureMap<T> {
 public:
  explicit MapStack(std::vector<std::unique_ptr<FeatureMap<T>>> maps);

  Index width() const override { return offsets_.back(); }
  Index size() const override;
  bool at_budget() const override;
  Matrix<double> centres() const override;

  void transform(Rows<T> x, Grid<T> features) const override;
  Rows<T> advance(Rows<T> x) override;
  std::optional<Exchange> exchange() override;

  bool wants_preview() const override;
  void preview(Rows<T> x) override;
  std::vector<T> publish(std::vector<T> weights) const override;
  std::vector<T> unpublish(std::vector<T> weights) const override;
  void state(Archive& archive) override;

 private:
  std::vector<std::unique_ptr<FeatureMap<T>>> maps_;
  std::vector<Index> offsets_{0};
};

}  // namespace kadapt
