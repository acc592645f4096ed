#pragma once

#include "kadapt/batch/estimator.hpp"
#include "kadapt/parts/likelihood.hpp"

namespace kadapt {

struct IrlsOptions {
  Likelihood likelihood{};
  /// The prior precision of every weight but the intercept.
  double ridge = 0;
  bool intercept = true;
  Index most_iterations = 100;
};

struct IrlsFit {
  enum class Status { converged, iteration_limit, separation };

  /// The intercept last; 0 for a column that repeats earlier ones.
  std::vector<double> weights;
  /// (XᵀWX + Λ)⁻¹, with zeros for such columns.
  Matrix<double> covariance;
  double deviance = 0;
  Index rank = 0;
  Index iterations = 0;
  Status status = Status::converged;
};

/// Minimises deviance + ridge·‖w‖² by iteratively reweighted least squares, with step halving.
IrlsFit solve_irls(const Training& training, const IrlsOptions& options);

}  // namespace kadapt
