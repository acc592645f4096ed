#pragma once

#include "kadapt/batch/estimator.hpp"
#include "kadapt/batch/smoothing/local_fit.hpp"

namespace kadapt {

/// Kernel smoothing: at each point, a polynomial fitted to the rows nearby. Degree 0 is
/// Nadaraya–Watson, and with uniform weights and a span it is the nearest-neighbour mean.
class LocalRegression final : public Estimator {
 public:
  enum class Criterion { loo, gcv };
  struct Options {
    smoothing::Weighting weighting = smoothing::Weighting::tricube;
    Index degree = 1;
    double span = 0;
    std::vector<double> bandwidth{0};
    bool adaptive = true;
    Criterion criterion = Criterion::loo;
    Index robust_iterations = 0;
    Likelihood likelihood{};

    void describe(Fields& field);
  };

  explicit LocalRegression(Options options) : options_(std::move(options)) {}

  void fit(const Training& training) override;
  Matrix<double> predict(Rows<double> x, const Query& query) const override;
  Findings findings() const override;
  void state(Archive& archive, Index dim) override;

 private:
  bool has_bandwidth() const { return options_.bandwidth[0] > 0; }
  smoothing::Neighbourhood neighbourhood() const;
  void take_sample(const Training& training);
  void choose_width();
  double criterion() const;
  void downweight_outliers();
  smoothing::LocalFits fit_at_rows(const smoothing::Wanted& wanted) const;
  /// The variance of the noise, for a row of weight 1.
  double dispersion() const;

  Options options_;
  smoothing::Sample sample_;
  /// What each input is divided by.
  Vector<double> scales_;
  /// One of these is 0. The width is in the scaled units.
  double span_ = 0;
  double width_ = 0;
};

}  // namespace kadapt
