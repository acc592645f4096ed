#pragma once

#include "kadapt/batch/spikes/measurement.hpp"

namespace kadapt::spikes {

struct Compression {
  Spikes centres;
  /// The mean squared difference from the original at its centres, over its own mean square.
  double relative_error = 0;
};

/// A sum of at most `most` freely placed Gaussians of the same width, as close as can be found to
/// Σ weightsᵢ·κ(centresᵢ, ·) at those centres, which stand for where the inputs lie. Centres are
/// added greedily and then slid; it stops early once the relative error is below `tolerance`.
Compression compress(Rows<double> centres, Input<double> weights, double sigma, Index most,
                     double tolerance = 0);

}  // namespace kadapt::spikes
