#pragma once

#include "kadapt/core/fields.hpp"

namespace kadapt {

/// How a target is distributed about its mean μ, and the link from a linear predictor η to μ: the
/// identity, the logit, the logarithm, and the logarithm or the reciprocal.
class Likelihood {
 public:
  enum class Family { normal, bernoulli, poisson, gamma };
  enum class Link { standard, inverse };

  Family family = Family::normal;
  Link link = Link::standard;

  void describe(Fields& field, std::string_view name);

  bool is_normal() const { return family == Family::normal; }
  /// Whether the spread is a parameter of its own.
  bool has_dispersion() const { return family == Family::normal || family == Family::gamma; }
  /// Throws RowError for the first target that the family cannot produce.
  void check(double y, Index row) const;

  double mean(double eta) const;
  /// dμ/dη
  double slope(double mean) const;
  double variance(double mean) const;
  /// η for a mean, which is first moved off the ends of its range.
  double predictor(double mean) const;
  /// The deviance of one target.
  double deviance(double y, double eta) const { return deviance_base(y) + deviance_given(y, eta); }

  /// The part of the deviance that does not depend on the fit.
  double deviance_base(double y) const;

  /// For many rows: the rest of the deviance, and for each the score and the Fisher information
  /// with respect to η. The deviance is infinite if some η is outside the link's range.
  double terms(Input<double> y, Input<double> eta, Input<double> weights, Output<double> score,
               Output<double> information) const;

 private:
  double deviance_given(double y, double eta) const;
};

}  // namespace kadapt
