#pragma once

#include "kadapt/parts/learner.hpp"

namespace kadapt {

/// How the weights are believed to move. Before each sample, P ← decay·P + inflow·I and
/// w ← transition·w; the sample then arrives with variance `noise`.
struct Dynamics {
  double decay = 1;
  double inflow = 0;
  double transition = 1;
  double noise = 1;
  /// The weights take this multiple of the Kalman gain.
  double step = 1;
};

/// The covariance P of a weight vector, and the Kalman gains that follow from it.
///
/// Gains do not depend on targets, so a block of rows X is taken at once: the Cholesky factor L of
/// X·P·Xᵀ + noise gives H = L⁻¹·X·P, whose rows are the gains, and P loses Hᵀ·H. P is always in
/// double precision and exactly symmetric. Its diagonal is raised by the size of each update's
/// rounding error, which keeps it positive definite however ill-conditioned it grows.
class Covariance {
 public:
  /// P starts as prior·I. Each sample is `group` rows: two for the parts of a complex one.
  Covariance(Index dim, double prior, const Dynamics& dynamics, Index group = 1);

  Index dim() const { return p_.count(); }
  Index group() const { return group_; }
  const Dynamics& dynamics() const { return dynamics_; }

  /// Learns from as many leading rows of x as suit one block, and returns how many.
  Index observe(Rows<double> x);
  /// For row t of that block: its gain is `gain_scale(t)` times `direction(t)`.
  Input<double> direction(Index t) const { return h_[t]; }
  double gain_scale(Index t) const { return dynamics_.step * s_[t][t]; }
  /// xᵀ·P·x + noise, before row t was learned.
  double innovation_variance(Index t) const { return growth_[t] / squared(s_[t][t]); }

  /// The innovation variance that a next row x would have.
  double next_variance(Input<double> x) const;
  /// y ← P·x
  void multiply(Input<double> x, Vector<double>& y) const;

  /// Adds a coordinate that is still at its prior, or with the given covariances.
  void grow();
  void grow(Input<double> covariances, double variance);
  /// Changes coordinates as the weights do; the fresh one returns to its prior.
  void follow(const Exchange& exchange);
  void drop_last();

  /// With exponential forgetting, never lets a variance exceed the prior. Kernel features need
  /// that: most are rarely excited, and forgetting would erase their only regularisation.
  void hold_below_prior() { held_ = true; }

  void state(Archive& archive);

 private:
  Index observe_block(Rows<double> x);
  void multiply_block(Rows<double> x);
  void downdate(Rows<double> h, double growth, double inflow);
  void cap_variances();
  void restart();

  Dynamics dynamics_;
  double prior_;
  Index group_;
  Index rows_per_check_;
  bool held_ = false;
  Matrix<double> p_;
  Index rows_ = 0;
  double level_ = 0;
  double peak_level_ = 0;
  // Scratch
  Vector<double> columns_;
  Vector<double> products_;
  Matrix<double> h_;
  Index tallest_block_ = 0;
  Matrix<double> s_;
  Matrix<double> transposed_;
  Vector<double> floors_;
  Vector<double> growth_;
  Vector<double> inflow_;
};

}  // namespace kadapt
