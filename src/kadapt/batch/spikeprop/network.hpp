#pragma once

#include <vector>

#include "kadapt/core/archive.hpp"
#include "kadapt/core/fields.hpp"

namespace kadapt::spikeprop {

struct Options {
  /// The number of neurons in each layer, the inputs first.
  std::vector<double> layers{3, 5, 1};
  Index terminals = 16;
  double delay = 1;
  double tau = 7;
  double threshold = 1;
  double horizon = 50;
  double step = 0.003;
  double l_half = 0;
  double smoothing = 0.01;
  Index seed = 1;

  void describe(Fields& field);
};

/// A feed-forward network of neurons that each fire once, trained by least squares on the output
/// firing times (SpikeProp). Times are in milliseconds, and infinity is silence.
///
/// A connection has `terminals` weights, with delays of 1, 2, … times `delay`. A neuron's potential
/// is Σ w·ε(t − tᵢ − d), with ε(s) = (s/τ)·exp(1 − s/τ), and it fires on first reaching the
/// threshold.
class Network {
 public:
  /// Throws UsageError for a bad setting.
  explicit Network(const Settings& settings);
  static Network load(Archive& archive);

  const Settings& settings() const { return settings_; }
  Index inputs() const { return Index(options_.layers.front()); }
  Index outputs() const { return Index(options_.layers.back()); }
  /// For each layer, a row for each neuron: the terminals of its first input, then of the next.
  const std::vector<Matrix<double>>& weights() const { return weights_; }
  void set_weights(const std::vector<Rows<double>>& layers);

  Matrix<double> predict(Rows<double> times) const;

  /// The exact gradient of ½·Σ(target − time)² over the outputs that fire, laid out as the weights.
  std::vector<Matrix<double>> gradient(Input<double> times, Input<double> targets) const;

  /// Updates after each pattern, in a shuffled order, until an epoch's summed squared error is
  /// below `goal`. A silent output counts as firing at the horizon. Returns each epoch's error.
  std::vector<double> train(Rows<double> times, Rows<double> targets, Index epochs, double goal);

  void save(Archive& archive) const;

 private:
  using Times = std::vector<std::vector<double>>;

  void check(Rows<double> times, Index width, bool may_be_silent) const;
  Times forward(Input<double> times) const;
  /// Adds `gain` times the gradient to `to`. Slopes at the crossings count as at least
  /// `least_slope`.
  void backward(const Times& times, Input<double> targets, double least_slope, double gain,
                std::vector<Matrix<double>>& to) const;
  void shrink();

  Options options_;
  Settings settings_;
  std::vector<Matrix<double>> weights_;
  Index epochs_ = 0;
};

/// Population coding: each value excites `fields` neurons with Gaussian receptive fields spread
/// over [low, high], the most excited first. They fire from 0 to `interval`, or in its last tenth
/// not at all. A last neuron fires at 0, as a reference.
Matrix<double> encode(Rows<double> x, Input<double> low, Input<double> high, Index fields,
                      double interval);

}  // namespace kadapt::spikeprop
