#pragma once

#include <deque>

#include "kadapt/linalg/fourier.hpp"
#include "kadapt/pipeline/score.hpp"

namespace kadapt {

/// What a report shows of a run, in memory that does not grow with it.
class Trace {
 public:
  /// Consecutive rows. Ranges are of real parts.
  struct Bin {
    Index end = 0;
    Index scored = 0;
    double error = 0;
    double linear_error = 0;
    double low = kInfinity;
    double high = -kInfinity;
    Index size = 0;
  };
  struct Point {
    Index row;
    double target;
    double prediction;
  };
  static constexpr Index kSegment = 256;

  /// The spectra leave out the first `skip` rows.
  Trace(Index parts, Index skip);

  /// How many rows the next chunk should have, so that the model's size is known for each bin.
  Index rows_wanted() const { return width_ - rows_ % width_; }
  void add(const Chunk& chunk, const Answers& answers, Index size);

  const std::vector<Bin>& bins() const { return bins_; }
  const std::deque<Point>& latest() const { return latest_; }
  /// Mean power at frequencies k/kSegment, over segments with a Hann window; empty if too few rows.
  std::vector<double> target_spectrum() const { return mean_power(0); }
  std::vector<double> error_spectrum() const { return mean_power(1); }

 private:
  void add_to_spectra(std::complex<double> target, std::complex<double> error);
  std::vector<double> mean_power(Index signal) const;

  Index parts_;
  Index skip_;
  Index rows_ = 0;
  Index width_ = 1;
  std::vector<Bin> bins_;
  std::deque<Point> latest_;
  Matrix<std::complex<double>> segments_;
  Index filled_ = 0;
  Index pause_ = 0;
  Fourier<double> fourier_{kSegment};
  Matrix<double> power_;
  double weight_ = 0;
};

}  // namespace kadapt
