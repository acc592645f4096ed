#pragma once

#include "kadapt/batch/spikes/measurement.hpp"

namespace kadapt::spikes {

/// Each spike is a Gaussian spot of peak 1, sampled on an array of one to three axes. Positions are
/// array indices, within half a sample of the array.
class GaussianSpots final : public Searchable {
 public:
  /// One sigma, or one for each axis. Throws UsageError.
  GaussianSpots(const std::vector<Index>& shape, const std::vector<double>& sigma);

  Patch patch_of(Input<Spike> spikes, double slack) const override;
  void atoms(Input<double> position, const Patch& patch, Grid<double> rows) const override;
  void scan(Input<double> samples, Scan& scan) const override;
  bool is_local() const override { return true; }
  double noise(Input<double> samples) const override;

 private:
  Index leading() const { return 3 - dim(); }
};

}  // namespace kadapt::spikes
