#include "kadapt/batch/spikeprop/network.hpp"

#include <fmt/core.h>

#include <numbers>
#include <numeric>

#include "kadapt/core/errors.hpp"
#include "kadapt/core/interrupt.hpp"
#include "kadapt/core/random.hpp"
#include "kadapt/simd/solvers.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt::spikeprop {
namespace {

struct Arrival {
  double time;
  Index terminal;
  /// exp(−(time − that of the one before)/τ)
  double decay = 0;
};

std::vector<Arrival> arrivals_of(Input<double> times, const Options& options) {
  std::vector<Arrival> arrivals;
  for (Index i = 0; i < std::ssize(times); ++i) {
    for (Index k = 0; k < options.terminals; ++k) {
      const double time = times[i] + double(k + 1) * options.delay;
      if (time < options.horizon) arrivals.push_back({time, i * options.terminals + k});
    }
  }
  std::ranges::sort(arrivals, {}, &Arrival::time);
  for (std::size_t a = 1; a < arrivals.size(); ++a)
    arrivals[a].decay = std::exp((arrivals[a - 1].time - arrivals[a].time) / options.tau);
  return arrivals;
}

// Between arrivals the potential is (level + rise·s)·exp(−s), with s the time since the last in
// units of τ. That has one maximum, so a crossing cannot be missed as a scan could miss it.
double firing_time(const std::vector<Arrival>& arrivals, Input<double> weights,
                   const Options& options) {
  double level = 0;
  double rise = 0;
  for (std::size_t a = 0; a < arrivals.size(); ++a) {
    rise += std::numbers::e * weights[arrivals[a].terminal];
    const bool last = a + 1 == arrivals.size();
    const double length =
        ((last ? options.horizon : arrivals[a + 1].time) - arrivals[a].time) / options.tau;
    const double top = rise > 0 ? std::clamp(1 - level / rise, 0.0, length) : 0;
    const auto excess = [&](double s) {
      return (level + rise * s) * std::exp(-s) - options.threshold;
    };
    if (level + rise * top >= options.threshold && excess(top) >= 0) {
      double low = 0;
      double high = top;
      for (int i = 0; i < 52; ++i) (excess((low + high) / 2) < 0 ? low : high) = (low + high) / 2;
      return arrivals[a].time + options.tau * high;
    }
    if (last) break;
    level = (level + rise * length) * arrivals[a + 1].decay;
    rise *= arrivals[a + 1].decay;
  }
  return kInfinity;
}

}  // namespace

void Options::describe(Fields& field) {
  field("layers", layers, between(1, 1e5), "Neurons in each layer, the inputs first");
  field("terminals", terminals, between(1, 1000), "Delayed weights in each connection");
  field("delay", delay, above(0), "Between one terminal and the next");
  field("tau", tau, above(0), "Time constant of the response to a spike");
  field("threshold", threshold, above(0), "Potential at which a neuron fires");
  field("horizon", horizon, above(0), "A neuron that has not fired by then is silent");
  field("step", step, above(0), "Learning rate");
  field("l-half", l_half, at_least(0), "Weight of the smoothed L½ penalty");
  field("smoothing", smoothing, above(0), "Weights smaller than this are in its smooth part");
  field("seed", seed, between(0, 1e15), "Seed of the first weights and of the order of patterns");
  Fields::require(layers.size() >= 2 &&
                      std::ranges::all_of(layers, [](double n) { return n == std::floor(n); }),
                  "layers must be at least two whole numbers");
}

Network::Network(const Settings& settings) {
  constexpr Index kMostWeights = 1 << 26;
  Fields fields(settings, {});
  options_.describe(fields);
  fields.refuse_others("SpikeProp");
  settings_ = fields.values();
  Random random(options_.seed);
  Index total = 0;
  for (std::size_t l = 1; l < options_.layers.size(); ++l) {
    const Index terminals = Index(options_.layers[l - 1]) * options_.terminals;
    require_within_limit("weights", total += terminals * Index(options_.layers[l]), kMostWeights);
    Matrix<double>& layer = weights_.emplace_back(Index(options_.layers[l]), terminals);
    // Positive, and enough in all that every neuron starts out firing.
    for (Index j = 0; j < layer.count(); ++j) {
      for (double& weight : layer[j])
        weight = 6 * options_.threshold / double(terminals) * random.uniform();
    }
  }
}

void Network::set_weights(const std::vector<Rows<double>>& layers) {
  const auto fits = [](Rows<double> layer, const Matrix<double>& old) {
    bool usable = layer.count == old.count() && layer.dim == old.dim();
    for (Index j = 0; usable && j < layer.count; ++j)
      usable = std::isfinite(simd::peak<double>(layer[j]));
    return usable;
  };
  if (!std::ranges::equal(layers, weights_, fits))
    throw UsageError("the weights must be finite, and of the network's shape");
  for (std::size_t l = 0; l < layers.size(); ++l) weights_[l] = Matrix<double>(layers[l]);
}

void Network::check(Rows<double> times, Index width, bool may_be_silent) const {
  if (times.dim != width)
    throw UsageError(fmt::format("each row must have {} times, not {}", width, times.dim));
  for (Index i = 0; i < times.count; ++i) {
    if (std::ranges::all_of(times[i],
                            [&](double t) { return std::isfinite(t) || (may_be_silent && t > 0); }))
      continue;
    throw RowError(RowError::Kind::bad_sample, i,
                   "a time is not a number; a silent input is infinity");
  }
}

Network::Times Network::forward(Input<double> times) const {
  Times all{{times.begin(), times.end()}};
  for (const Matrix<double>& layer : weights_) {
    const std::vector<Arrival> arrivals = arrivals_of(all.back(), options_);
    all.emplace_back();
    for (Index j = 0; j < layer.count(); ++j)
      all.back().push_back(firing_time(arrivals, layer[j], options_));
  }
  return all;
}

Matrix<double> Network::predict(Rows<double> times) const {
  check(times, inputs(), true);
  Matrix<double> fired(0, outputs());
  for (Index i = 0; i < times.count; ++i) fired.append(forward(times[i]).back());
  return fired;
}

void Network::backward(const Times& times, Input<double> targets, double least_slope, double gain,
                       std::vector<Matrix<double>>& to) const {
  std::vector<double> pull(outputs());  // −∂E/∂t for each neuron of the layer
  for (Index j = 0; j < outputs(); ++j) pull[j] = targets[j] - times.back()[j];
  for (Index l = std::ssize(weights_) - 1; l >= 0; --l) {
    const Matrix<double>& layer = weights_[l];
    std::vector<double> below(times[l].size());
    Matrix<double> scratch(2, layer.dim());
    const Output<double> response = scratch[0];
    const Output<double> slopes = scratch[1];
    for (Index j = 0; j < layer.count(); ++j) {
      if (std::isinf(times[l + 1][j])) continue;
      for (Index i = 0, t = 0; i < std::ssize(below); ++i) {
        for (Index k = 1; k <= options_.terminals; ++k, ++t) {
          response[t] = std::max(times[l + 1][j] - times[l][i] - double(k) * options_.delay, 0.0) /
                        options_.tau;
          slopes[t] = 1 - response[t];
        }
      }
      simd::exponentials<double>(slopes);
      for (Index t = 0; t < layer.dim(); ++t) {
        const double s = response[t];
        response[t] = s * slopes[t];
        slopes[t] = s > 0 ? (1 - s) * slopes[t] / options_.tau * layer[j][t] : 0;
      }
      const double delta =
          pull[j] / std::max(std::reduce(slopes.begin(), slopes.end()), least_slope);
      for (Index t = 0; t < layer.dim(); ++t) below[t / options_.terminals] += delta * slopes[t];
      simd::add_scaled<double>(to[l][j], gain * delta, response);
    }
    pull = std::move(below);
  }
}

std::vector<Matrix<double>> Network::gradient(Input<double> times, Input<double> targets) const {
  check(as_row(times), inputs(), true);
  check(as_row(targets), outputs(), false);
  std::vector<Matrix<double>> slopes;
  for (const Matrix<double>& layer : weights_) slopes.emplace_back(layer.count(), layer.dim());
  backward(forward(times), targets, 0, 1, slopes);
  return slopes;
}

std::vector<double> Network::train(Rows<double> times, Rows<double> targets, Index epochs,
                                   double goal) {
  constexpr double kLeastSlope = 0.1;
  check(times, inputs(), true);
  check(targets, outputs(), false);
  if (times.count != targets.count)
    throw UsageError("there must be a row of targets for each pattern");
  std::vector<double> errors;
  while (std::ssize(errors) < epochs && (errors.empty() || errors.back() >= goal)) {
    stop_if_interrupted();
    Random random(options_.seed + 1'000'003 * ++epochs_);
    std::vector<Index> order(times.count);
    std::iota(order.begin(), order.end(), 0);
    for (Index i = 0; i < times.count; ++i) {
      std::swap(order[i], order[i + random.below(times.count - i)]);
      const Times fired = forward(times[order[i]]);
      backward(fired, targets[order[i]], kLeastSlope, -options_.step, weights_);
      // A silent neuron has no gradient, so it is nudged towards firing.
      for (std::size_t l = 0; l < weights_.size(); ++l) {
        for (Index j = 0; j < weights_[l].count(); ++j) {
          if (std::isfinite(fired[l + 1][j])) continue;
          for (double& weight : weights_[l][j])
            weight += 0.1 * options_.threshold / double(weights_[l].dim());
        }
      }
      if (options_.l_half > 0) shrink();
    }

    const Matrix<double> fired = predict(times);
    double& error = errors.emplace_back(0);
    for (Index i = 0; i < times.count; ++i) {
      for (Index j = 0; j < outputs(); ++j)
        error += squared(targets[i][j] - std::min(fired[i][j], options_.horizon));
    }
  }
  return errors;
}

// A step on λ·Σ√f(w), where f is |w|, but a quartic within the smoothing distance c of 0.
void Network::shrink() {
  const double c = options_.smoothing;
  for (Matrix<double>& layer : weights_) {
    for (Index j = 0; j < layer.count(); ++j) {
      for (double& w : layer[j]) {
        const double t = w / c;
        const double f = std::abs(t) >= 1 ? std::abs(w) : c * (3 + 6 * t * t - t * t * t * t) / 8;
        const double slope = std::abs(t) >= 1 ? sign(w) : (3 * t - t * t * t) / 2;
        w = shrunk(w, options_.step * options_.l_half * std::abs(slope) / (2 * std::sqrt(f)));
      }
    }
  }
}

Network Network::load(Archive& archive) {
  Settings settings;
  archive("settings", settings);
  Network network(settings);
  for (Matrix<double>& layer : network.weights_) archive("weights", layer);
  archive("epochs", network.epochs_, Index(1) << 40);
  return network;
}

void Network::save(Archive& archive) const {
  Network copy = *this;
  archive("settings", copy.settings_);
  for (Matrix<double>& layer : copy.weights_) archive("weights", layer);
  archive("epochs", copy.epochs_);
}

Matrix<double> encode(Rows<double> x, Input<double> low, Input<double> high, Index fields,
                      double interval) {
  if (fields < 3 || fields > 1000 || !(interval > 0))
    throw UsageError("population coding needs 3 to 1000 fields, and a positive interval");
  if (std::ssize(low) != x.dim || std::ssize(high) != x.dim)
    throw UsageError("there must be a range for each input");
  Matrix<double> times(x.count, x.dim * fields + 1);
  for (Index i = 0; i < x.count; ++i) {
    for (Index j = 0; j < x.dim; ++j) {
      if (!std::isfinite(x[i][j]))
        throw RowError(RowError::Kind::bad_sample, i, "a value is NaN or infinite");
      // The first and last fields lie half a spacing outside the range.
      const double place = ratio(x[i][j] - low[j], high[j] - low[j]) * double(fields - 2) + 0.5;
      for (Index k = 0; k < fields; ++k) {
        const double lateness =
            1 -
            std::exp(-squared(1.5 * (std::clamp(place, 0.0, double(fields - 1)) - double(k))) / 2);
        times[i][j * fields + k] = lateness < 0.9 ? lateness * interval : kInfinity;
      }
    }
  }
  return times;
}

}  // namespace kadapt::spikeprop
