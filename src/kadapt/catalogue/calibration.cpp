#include "kadapt/catalogue/calibration.hpp"

#include "kadapt/parts/ceiling.hpp"
#include "kadapt/parts/kernel.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt {
namespace {

constexpr Index kTrialRows = 1024;

double positive_or_one(double value) { return value > 0 ? value : 1; }

/// The windows of a delay line start as zeros, so their newest columns tell the signal's level.
template <Scalar T>
double mean_energy(Rows<T> x) {
  std::vector<double> energies(x.count);
  Index columns_seen = 1;
  for (Index i = 0; i < x.count; ++i) {
    energies[i] = simd::energy<T>(x[i]);
    Index used = x.dim;
    while (used > columns_seen && x[i][used - 1] == T{}) --used;
    columns_seen = used;
  }
  const bool filling = x.count > 0 && columns_seen <= x.count && columns_seen < x.dim;
  const double filled = filling ? double(columns_seen) / double(2 * x.dim) : 1;
  return positive_or_one(robust_mean(energies) / filled);
}

template <Scalar T>
Settings resolve_for(const Blueprint& blueprint, Rows<T> x, Survey survey) {
  if (!blueprint.maps().empty()) {
    const auto map = blueprint.build_map<T>(x.dim, blueprint.resolve(survey));
    survey.dim = map->width();
    map->preview(x);
    double total = 0;
    for (Index done = 0; done < x.count; map->exchange()) {
      const Rows<T> features = map->advance(x.rows(done, x.count - done));
      for (Index i = 0; i < features.count; ++i) total += simd::energy<T>(features[i]);
      done += features.count;
    }
    survey.energy = positive_or_one(total / double(std::max<Index>(x.count, 1)));
    survey.spread = survey.energy;
  }
  return blueprint.resolve(survey);
}

/// The squared error over the second half of a run from scratch.
template <Scalar T>
double trial_error(const Blueprint& blueprint, Rows<T> x, Input<T> y, const Survey& survey) {
  const auto learner = blueprint.build<T>(x.dim, resolve_for(blueprint, x, survey));
  Vector<T> prediction(x.count);
  learner->preview(x);
  learner->run({x, y, prediction});
  double total = 0;
  for (Index i = x.count / 2; i < x.count; ++i) total += squared(y[i] - prediction[i]);
  return std::isfinite(total) ? total : kInfinity;
}

template <Scalar T>
double choose_width(const Blueprint& blueprint, Rows<T> x, Input<T> y, Survey survey) {
  const Settings settings = blueprint.resolve(survey);
  if (const auto kernel = settings.find("kernel");
      kernel != settings.end() &&
      (kernel->second == "linear" || kernel->second == "poly" || kernel->second == "sigmoid")) {
    // These are unbounded: the width keeps aᵀb/σ² small enough for the default steps.
    double peak = 0;
    for (Index i = 0; i < x.count; ++i) peak = std::max<double>(peak, simd::energy<T>(x[i]));
    return std::sqrt(2 * positive_or_one(peak));
  }

  const double median = std::sqrt(2 * survey.spread);
  const Index count = std::min(x.count, kTrialRows);
  const auto error_at = [&](int rung) {
    survey.width = median * std::exp2(rung / 2.0);
    return trial_error(blueprint, x.rows(x.count - count, count), y.last(count), survey);
  };
  // A filter that has seen more rows does best with a narrower kernel, so ties go that way.
  constexpr double kTie = 1.03;
  constexpr int kStart = -2;
  constexpr int kFarthest = 8;
  int best = kStart;
  double least = error_at(best);
  for (const int step : {-1, 1}) {
    while (std::abs(best - kStart) < kFarthest) {
      const double error = error_at(best + step);
      const bool better =
          step < 0 ? error < least * (best == kStart ? kTie : 1) : error * kTie < least;
      if (!better && least < kInfinity) break;
      best += step;
      least = error;
    }
    if (best != kStart) break;
  }
  return median * std::exp2(best / 2.0);
}

}  // namespace

template <Scalar T>
Settings calibrate(const Blueprint& blueprint, Rows<T> x, Input<T> y) {
  Survey survey{.dim = x.dim, .energy = mean_energy(x)};
  if (x.count > 0) {
    survey.spread = squared(median_distance(as_real(x))) / 2;
    std::vector<double> squares(y.size());
    std::ranges::transform(y, squares.begin(), squared<T>);
    survey.target_power = positive_or_one(robust_mean(squares));
    if (blueprint.needs_width()) survey.width = choose_width(blueprint, x, y, survey);
  }
  return resolve_for(blueprint, x, survey);
}

KADAPT_INSTANTIATE_SCALAR(calibrate);

}  // namespace kadapt
