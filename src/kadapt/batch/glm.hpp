#pragma once

#include "kadapt/batch/irls.hpp"
#include "kadapt/batch/moments.hpp"

namespace kadapt {

/// A generalised linear model, by maximum likelihood or, with a ridge prior, MAP.
class Glm final : public Estimator {
 public:
  struct Options : IrlsOptions {
    void describe(Fields& field);
  };

  explicit Glm(const Options& options) : options_(options) {}

  void fit(const Training& training) override;
  /// For the normal family.
  void fit(const Moments& moments);
  Matrix<double> predict(Rows<double> x, const Query& query) const override;
  Findings findings() const override;
  std::string status() const override;
  void state(Archive& archive, Index dim) override;

 private:
  double predictor(Input<double> x) const;

  Options options_;
  IrlsFit fit_;
  double dispersion_ = 1;
};

}  // namespace kadapt
