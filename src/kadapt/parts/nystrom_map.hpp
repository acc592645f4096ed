#pragma once

#include "kadapt/parts/feature_map.hpp"
#include "kadapt/parts/nystrom.hpp"

namespace kadapt {

/// Nyström features as a map. Users see the weights as the αᵢ of Σ αᵢ κ(cᵢ, x).
template <Scalar T>
class NystromMap final : public FeatureMap<T> {
  using R = RealOf<T>;

 public:
  using Options = NystromOptions;

  NystromMap(Index dim, const Options& options) : nystrom_(dim * kParts<T>, options) {}

  Index width() const override { return nystrom_.budget(); }
  Index size() const override { return nystrom_.size(); }
  bool at_budget() const override { return size() == width(); }
  Matrix<double> centres() const override {
    return copy_as<double>(nystrom_.basis().centres().rows());
  }

  void transform(Rows<T> x, Grid<T> features) const override {
    typename Nystrom<R>::Block block(width());
    for (Index first = 0; first < x.count; first += this->kBlockRows) {
      const Index count = std::min(this->kBlockRows, x.count - first);
      nystrom_.basis().project(as_real(x.rows(first, count)), block);
      convert<T, R>(features.rows(first, count), block.coordinates());
    }
  }

  Rows<T> advance(Rows<T> x) override {
    return converted<T, R>(nystrom_.advance(as_real(x)), this->features_);
  }
  std::optional<Exchange> exchange() override { return nystrom_.exchange(); }

  bool wants_preview() const override { return nystrom_.wants_preview(); }
  void preview(Rows<T> x) override { nystrom_.preview(as_real(x)); }

  std::vector<T> publish(std::vector<T> weights) const override {
    Vector<T> alpha(weights.begin(), weights.begin() + size());
    nystrom_.basis().factor().solve_upper(alpha);
    return {alpha.begin(), alpha.end()};
  }
  std::vector<T> unpublish(std::vector<T> weights) const override {
    nystrom_.basis().factor().template multiply_upper<T>(weights);
    weights.resize(width());
    return weights;
  }

  void state(Archive& archive) override { nystrom_.state(archive); }

 private:
  Nystrom<R> nystrom_;
};

}  // namespace kadapt
