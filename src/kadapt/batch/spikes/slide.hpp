#pragma once

#include "kadapt/batch/spikes/measurement.hpp"

namespace kadapt::spikes {

struct SlideOptions {
  /// On Σ|aᵢ|. With a penalty, an amplitude keeps its sign, and its spike goes when it reaches 0.
  double penalty = 0;
  bool hold_signs = true;
  /// It stops once a step would gain less than this.
  double least_gain = 0;
  int most_steps = 100;
  /// Second derivatives speed the last steps where the residual is large.
  bool use_curvature = true;
};

/// Descends ½‖residual‖² + penalty·Σ|aᵢ| in the amplitudes and positions of some spikes together,
/// by damped Newton steps, and keeps the residual up to date. Returns how much that fell.
double slide(const Measurement& measurement, Spikes& spikes, Output<double> residual,
             const SlideOptions& options);

}  // namespace kadapt::spikes
