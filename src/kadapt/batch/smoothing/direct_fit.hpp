#pragma once

#include "kadapt/batch/smoothing/local_fit.hpp"
#include "kadapt/linalg/small_system.hpp"

namespace kadapt::smoothing {

/// The rows from `first` up to `end`, and the width there.
struct Span {
  Index first = 0;
  Index end = 0;
  double width = 0;
};

/// In one dimension: the rows that can have weight at a point, and at least the nearest one.
Span span_at(const Sample& sample, const Neighbourhood& neighbourhood, double point);

/// A weighted polynomial fit, summed row by row. A term that the neighbours do not determine is
/// left out; where no row has weight, the fit is the mean of the nearest.
class DirectFit {
 public:
  DirectFit(const Sample& sample, const Neighbourhood& neighbourhood, const Wanted& wanted);

  void fit(Input<double> point, LocalFits& fits, Index at);

 private:
  /// Sets the neighbours' offsets, targets and weights, and returns the width.
  double gather(Input<double> point);
  void weigh(double width);
  /// Sets `coefficients_`, and returns the influence and the variance.
  std::pair<double, double> least_squares();
  std::pair<double, double> likelihood();

  const Sample& sample_;
  Neighbourhood neighbourhood_;
  Wanted wanted_;
  /// Each term after the first is an earlier term times a coordinate.
  struct Term {
    Index parent;
    Index coordinate;
    Index degree;
  };
  std::vector<Term> terms_{{0, 0, 0}};
  // Scratch
  Vector<double> distances_;
  Vector<double> sorted_;
  std::vector<Index> rows_;
  Matrix<double> basis_;
  Vector<double> y_;
  Vector<double> weights_;
  Vector<double> weighted_;
  Matrix<double> gram_;
  Vector<double> coefficients_;
  Vector<double> unit_;
  bool flat_ = false;
  SmallSystem<double> system_;
};

}  // namespace kadapt::smoothing
