#pragma once

#include <numbers>

#include "kadapt/batch/spikes/measurement.hpp"
#include "kadapt/core/errors.hpp"

namespace kadapt::spikes {

/// The coefficients Σ aᵢ·exp(−2πi·k·xᵢ) for k = −cutoff … cutoff, as interleaved parts, of spikes
/// on the circle [0, 1).
class FourierSamples final : public Searchable {
 public:
  explicit FourierSamples(Index coefficients) : cutoff_(coefficients / 2) {
    constexpr Index kMostCoefficients = 4097;
    if (coefficients < 3 || coefficients % 2 == 0)
      throw UsageError(
          "give an odd number of Fourier coefficients, from −cutoff to cutoff, at least 3");
    require_within_limit("Fourier coefficients", coefficients, kMostCoefficients);
    axes_ = {{0, 1, true, 0.4 / double(coefficients)}};
    whole_.size[2] = 2 * coefficients;
  }

  bool is_local() const override { return false; }

  void atoms(Input<double> position, const Patch& /*patch*/, Grid<double> rows) const override {
    const std::complex<double> turn = std::polar(1.0, -2 * std::numbers::pi * position[0]);
    std::complex<double> power = 1;
    for (Index k = 0; k <= cutoff_; ++k, power = times(power, turn)) {
      std::complex<double> value = power;
      for (Index r = 0; r < rows.count;
           ++r, value = times(value, {0, -2 * std::numbers::pi * double(k)})) {
        rows[r][2 * (cutoff_ - k)] = rows[r][2 * (cutoff_ + k)] = value.real();
        rows[r][2 * (cutoff_ - k) + 1] = -(rows[r][2 * (cutoff_ + k) + 1] = value.imag());
      }
    }
  }

  void scan(Input<double> samples, Scan& scan) const override {
    const Index points = 8 * whole_.size[2];
    scan = {Vector<double>(points), {1, 1, points}, {1 / double(points)}};
    for (Index i = 0; i < points; ++i)
      correlate({1, {double(i) / double(points)}}, samples, {&scan.values[i], 1});
  }

  /// Real amplitudes give conjugate pairs, so whatever is left over between those is noise.
  double noise(Input<double> samples) const override {
    double total = 0;
    for (Index i = 0; i <= 2 * cutoff_; ++i) {
      const Index mirror = 2 * cutoff_ - i;
      total += squared(samples[2 * i] - samples[2 * mirror]) +
               squared(samples[2 * i + 1] + samples[2 * mirror + 1]);
    }
    return std::sqrt(total / double(2 * samples.size()));
  }

 private:
  Index cutoff_;
};

}  // namespace kadapt::spikes
