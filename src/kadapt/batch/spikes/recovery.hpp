#pragma once

#include "kadapt/batch/spikes/fourier_samples.hpp"
#include "kadapt/batch/spikes/gaussian_spots.hpp"
#include "kadapt/core/fields.hpp"

namespace kadapt::spikes {

struct RecoveryOptions {
  enum class Solver { frank_wolfe, semidefinite, particles };
  enum class Refit { automatic, always, never };

  Solver solver = Solver::frank_wolfe;
  double penalty = 0;
  bool positive = false;
  bool background = false;
  Refit refit = Refit::automatic;
  double tolerance = 1e-4;
  Index most_iterations = 0;

  void describe(Fields& field);
};

struct Recovery {
  /// In order of position.
  Spikes spikes;
  double background = 0;
  double penalty = 0;
  /// These describe the solution of the penalised problem, before any refit. It is optimal if the
  /// certificate, the largest |η| anywhere, is at most 1, and η is ±1 at each spike.
  double objective = 0;
  double certificate = 0;
  bool converged = false;
  Index iterations = 0;
  /// The spikes and the background, as samples.
  std::vector<double> reconstruction;
};

/// Off-the-grid sparse recovery (the BLASSO): the spikes that minimise
/// ½‖y − Φ(spikes)‖² + penalty·Σ|aᵢ|.
Recovery recover(const Searchable& measurement, Input<double> y,
                 const RecoveryOptions& options = {});

}  // namespace kadapt::spikes
