#pragma once

#include "kadapt/batch/spikes/recovery.hpp"
#include "kadapt/io/report.hpp"

namespace kadapt::cli {

/// Gathers the frames and their spikes into pictures, in memory that does not grow with them.
class SpikeReport {
 public:
  /// An empty shape stands for Fourier coefficients.
  explicit SpikeReport(std::vector<Index> shape);

  void add(Input<double> frame, const spikes::Recovery& found);
  void write(const std::string& path, const std::string& title, const Report::Cells& summary) const;

 private:
  void add_signal_charts(Report& report) const;

  std::vector<Index> shape_;
  /// For a signal.
  std::vector<double> samples_;
  spikes::Recovery latest_;
  /// For images, summed over frames and over the depth of a volume. The spikes' grid is finer.
  double zoom_ = 1;
  Matrix<double> data_;
  Matrix<double> spikes_;
};

}  // namespace kadapt::cli
