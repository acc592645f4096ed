#pragma once

#include "kadapt/batch/svm/gram.hpp"

namespace kadapt::svm {

/// Minimise ½·βᵀKβ − targetsᵀβ, with Σβ = 0 and each βₜ between its bounds, one of which is 0. In
/// the usual notation βₜ = yₜ·αₜ. Variable t belongs to row t of the Gram matrix, modulo its size.
struct DualProblem {
  std::vector<double> targets;
  std::vector<double> lower;
  std::vector<double> upper;

  void add(double target, double bound) {
    targets.push_back(target);
    lower.push_back(std::min(bound, 0.0));
    upper.push_back(std::max(bound, 0.0));
  }
};

struct SolverOptions {
  double tolerance = 1e-3;
  Index most_iterations = 10'000'000;
  double cache_megabytes = 200;

  void describe(Fields& field);
};

struct DualSolution {
  /// For each row, summed over its variables.
  std::vector<double> weights;
  double intercept = 0;
  Index iterations = 0;
  bool converged = false;
};

/// Sequential minimal optimisation with second-order selection, on a working set small enough for
/// its kernel values to be cached. The other gradients catch up in one block when the set changes.
DualSolution solve_dual(const Gram& gram, const DualProblem& problem, const SolverOptions& options);

}  // namespace kadapt::svm
