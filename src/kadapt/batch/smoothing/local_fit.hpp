#pragma once

#include "kadapt/core/matrix.hpp"
#include "kadapt/parts/likelihood.hpp"

namespace kadapt::smoothing {

enum class Weighting { tricube, epanechnikov, gaussian, uniform };

/// The rows that are smoothed, each input already in the units that distances are measured in.
struct Sample {
  /// By coordinate. With one input, in increasing order.
  Matrix<double> x;
  Vector<double> y;
  /// The user's weights, and those times the robust ones.
  Vector<double> precisions;
  Vector<double> weights;

  Index size() const { return std::ssize(y); }
  Index dim() const { return x.count(); }
};

/// Which rows count at a point, and what is fitted to them.
struct Neighbourhood {
  Weighting weighting = Weighting::tricube;
  Index degree = 1;
  Likelihood likelihood{};
  /// The width is the distance to the `count`-th nearest row, times `stretch`; with no count, it is
  /// `stretch` itself.
  Index count = 0;
  double stretch = 1;
};

struct Wanted {
  /// Derivatives of this order; 0 for none.
  Index order = 0;
  bool variance = false;
};

/// The fits at some points.
struct LocalFits {
  LocalFits(Index count, Index dim, const Wanted& wanted)
      : values(count),
        influence(count),
        variances(wanted.variance ? count : 0),
        derivatives(wanted.order > 0 ? count * dim : 0) {}

  /// Of the linear predictor, which for the normal family is the mean.
  std::vector<double> values;
  /// How much a row of weight 1 at the point would count towards the fit there.
  std::vector<double> influence;
  /// Of the value, for noise of variance 1.
  std::vector<double> variances;
  std::vector<double> derivatives;
};

/// Fits at each row of `points`, across threads. Points in one dimension must be in order.
LocalFits fit_locally(const Sample& sample, const Neighbourhood& neighbourhood, Rows<double> points,
                      const Wanted& wanted);

/// The number of terms in a polynomial.
double count_terms(Index dim, Index degree);

}  // namespace kadapt::smoothing
