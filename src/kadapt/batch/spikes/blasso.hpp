#pragma once

#include "kadapt/batch/spikes/measurement.hpp"

namespace kadapt::spikes {

/// Minimise ½‖y − Φ(spikes) − background‖² + penalty·Σ|aᵢ|, with the present guess and its
/// residual.
struct Blasso {
  const Searchable& measurement;
  Input<double> y;
  double penalty = 0;
  bool positive = false;
  bool fits_background = false;

  Spikes spikes{};
  double background = 0;
  Vector<double> residual{y.begin(), y.end()};
  Index iterations = 0;
  double atom_energy = measurement.central_energy();

  void recompute_residual();
  /// Moves the background by `gain` times the mean residual, and returns that mean.
  double relax_background(double gain);
  double objective() const;

  /// The places, off the grid, where the correlation of the residual with ϕ peaks above `floor`: in
  /// size or, if amplitudes are positive, in value. Each has it as its amplitude; largest first.
  Spikes peaks(double floor) const;
  /// Joins spikes of one sign that are within `distance`, and returns whether there were any.
  bool merge(double distance);
};

/// For each spike, the others within `distance`, at a cost nearly linear in their number.
std::vector<std::vector<Index>> neighbours_within(const Searchable& measurement,
                                                  const Spikes& spikes, double distance);

}  // namespace kadapt::spikes
