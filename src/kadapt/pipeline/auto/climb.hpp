#pragma once

#include <cmath>

namespace kadapt::search {

/// Multiplies `value` by `factor`, or else divides it, for as long as `error_at` falls by the
/// share `gain`. `least` is the error at the starting value, and at the final one.
template <class Error>
void climb(double& value, double& least, double factor, double low, double high, double gain,
           const Error& error_at) {
  for (const double step : {factor, 1 / factor}) {
    bool moved = false;
    for (double next = value * step; next >= low * 0.999 && next <= high * 1.001; next *= step) {
      const double error = error_at(next);
      if (!(error < least * (1 - gain)) && std::isfinite(least)) break;
      value = next;
      least = error;
      moved = true;
    }
    if (moved) return;
  }
}

}  // namespace kadapt::search
