#include "kadapt/batch/spikes/recovery.hpp"

#include "kadapt/batch/spikes/solvers.hpp"
#include "kadapt/core/denormals.hpp"
#include "kadapt/core/limits.hpp"
#include "kadapt/core/median.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt::spikes {
namespace {

/// The level that the noise's own correlation with ϕ exceeds somewhere about one time in twenty.
double penalty_from_noise(const Blasso& problem) {
  constexpr double kLeastShare = 1e-3;  // of the strongest correlation, for data with no noise
  double cells = 1;
  for (const Axis& axis : problem.measurement.axes())
    cells *= std::max((axis.high - axis.low) / axis.resolution / 2, 1.0);
  const double level = std::sqrt(2 * std::log(cells)) + 1.1;
  Searchable::Scan scan;
  problem.measurement.scan(problem.residual, scan);
  return std::max({level * problem.measurement.noise(problem.y) * std::sqrt(problem.atom_energy),
                   kLeastShare * simd::peak<double>(scan.values), 1e-100});
}

void certify(const Blasso& problem, double tolerance, Recovery& result) {
  Spikes peaks = problem.peaks(0.9 * problem.penalty);
  if (peaks.empty()) peaks = problem.peaks(0);
  result.certificate = peaks.empty() ? 0 : std::abs(peaks[0].amplitude) / problem.penalty;
  result.converged = result.certificate <= 1 + tolerance;
  for (const Spike& spike : problem.spikes) {
    double correlation = 0;
    problem.measurement.correlate(spike, problem.residual, {&correlation, 1});
    result.converged &=
        std::abs(correlation / problem.penalty - sign(spike.amplitude)) <= 10 * tolerance;
  }
}

}  // namespace

void RecoveryOptions::describe(Fields& field) {
  field("solver", solver, {"frank-wolfe|sfw", "semidefinite|sdp", "particles|cpgd"}, "The method");
  field("penalty", penalty, at_least(0),
        "On the sum of the amplitudes' sizes; 0 takes it from the noise");
  field("positive", positive, "Whether every amplitude must be positive");
  field("background", background, "Whether a constant is fitted as well");
  field("refit", refit, {"auto", "true", "false"},
        "Undo the penalty's shrinkage at the end; auto does if no penalty was given");
  field("tol", tolerance, between(1e-7, 0.1), "How far the certificate may exceed 1");
  field("max-iter", most_iterations, between(0, 1e9), "Most iterations; 0 suits the solver");
}

Recovery recover(const Searchable& measurement, Input<double> y, const RecoveryOptions& options) {
  using Solver = RecoveryOptions::Solver;
  if (std::ssize(y) != measurement.whole().count())
    throw UsageError("the data do not have the shape that was given");
  if (const auto bad = std::ranges::find_if_not(
          y, [](double v) { return std::abs(v) <= limits::kMagnitude<double>; });
      bad != y.end()) {
    throw DataError("sample " + std::to_string(bad - y.begin()) + " is NaN, infinite or too large");
  }
  if (options.background && !measurement.is_local())
    throw UsageError("a background is for Gaussian spots");
  const FlushDenormals flush;
  Blasso problem{measurement, y, options.penalty, options.positive, options.background};
  if (options.background) {
    std::vector<double> sorted(y.begin(), y.end());
    problem.background = upper_median(sorted);
    problem.recompute_residual();
  }
  if (options.penalty == 0) problem.penalty = penalty_from_noise(problem);

  const auto solve = options.solver == Solver::frank_wolfe    ? sliding_frank_wolfe
                     : options.solver == Solver::semidefinite ? semidefinite
                                                              : particle_descent;
  const Index usual = options.solver == Solver::frank_wolfe ? 1000 : 20'000;
  solve(problem, options.tolerance, options.most_iterations > 0 ? options.most_iterations : usual);
  if (problem.spikes.empty()) problem.relax_background(1);

  Recovery result{.penalty = problem.penalty,
                  .objective = problem.objective(),
                  .iterations = problem.iterations};
  certify(problem, options.tolerance, result);
  using Refit = RecoveryOptions::Refit;
  if (options.refit == Refit::always || (options.refit == Refit::automatic && options.penalty == 0))
    refit(problem);
  result.spikes = problem.spikes;
  std::ranges::sort(result.spikes, {}, &Spike::position);
  result.background = problem.background;
  result.reconstruction.assign(y.size(), problem.background);
  measurement.render(result.spikes, 1, result.reconstruction);
  return result;
}

}  // namespace kadapt::spikes
