#pragma once

#include "kadapt/batch/spikes/blasso.hpp"

/// Three ways to solve a `Blasso`. Each stops at `tolerance` on the certificate, or after `most`
/// iterations.
namespace kadapt::spikes {

/// Sliding Frank–Wolfe. Spikes that do not interact are inserted in the same round, and slid in
/// separate groups, so the cost is nearly linear in their number.
void sliding_frank_wolfe(Blasso& problem, double tolerance, Index most);

/// Slides the spikes as they are to a least-squares fit, undoing the penalty's shrinkage.
void refit(Blasso& problem);

/// The dual semidefinite programme, by Douglas–Rachford: for Fourier samples, and signed
/// amplitudes.
void semidefinite(Blasso& problem, double tolerance, Index most);

/// Conic particle gradient descent, from particles on a grid.
void particle_descent(Blasso& problem, double tolerance, Index most);

}  // namespace kadapt::spikes
