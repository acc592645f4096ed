#include "kadapt/batch/spikes/solvers.hpp"
#include "kadapt/core/errors.hpp"
#include "kadapt/core/interrupt.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt::spikes {
namespace {

/// A particle of each allowed sign at every point of a grid, about one resolution apart.
Spikes particle_grid(const Blasso& problem, double amplitude) {
  constexpr Index kMostParticles = 200'000;
  Spikes particles{{amplitude, {}}};
  if (!problem.positive) particles.push_back({-amplitude, {}});
  for (const Axis& axis : problem.measurement.axes()) {
    const auto points = Index(std::ceil((axis.high - axis.low) / axis.resolution));
    require_within_limit("particles", points * std::ssize(particles), kMostParticles);
    Spikes finer;
    for (const Spike& particle : particles) {
      for (Index i = 0; i < points; ++i) {
        finer.emplace_back(particle).position.push_back(
            axis.low + (double(i) + 0.5) * (axis.high - axis.low) / double(points));
      }
    }
    particles = std::move(finer);
  }
  return particles;
}

}  // namespace

// Each amplitude changes by a factor, and each position by a step that does not shrink with the
// amplitude: a ← a·exp(α·(s·g(x) − λ)) and x += β·s·∇g(x), where s is the particle's sign.
void particle_descent(Blasso& problem, double tolerance, Index most) {
  constexpr Index kStepsPerTidy = 25;
  const Spikes start = problem.peaks(problem.penalty);
  if (start.empty()) return;
  const Index dim = problem.measurement.dim();
  const double strongest = std::abs(start[0].amplitude);
  const double negligible = 1e-10 * problem.penalty / problem.atom_energy;
  problem.spikes = particle_grid(problem, 1e4 * negligible);
  double rate = 0.5 / strongest;
  double objective = kInfinity;

  std::array<double, 4> g{};
  while (problem.iterations < most) {
    stop_if_interrupted();
    problem.recompute_residual();
    problem.relax_background(1);
    const double now = problem.objective();
    if (now > objective * (1 + 1e-9)) rate *= 0.7;
    objective = now;

    double unrest = 0;
    for (Spike& particle : problem.spikes) {
      problem.measurement.correlate(particle, problem.residual, Output<double>(g).first(1 + dim));
      const double s = sign(particle.amplitude);
      const double excess = s * g[0] - problem.penalty;
      const bool settled_out = std::abs(particle.amplitude) < negligible && excess < 0;
      particle.amplitude *= std::exp(rate * excess);
      if (std::abs(particle.amplitude) < negligible) particle.amplitude = s * negligible * 0.99;
      for (Index k = 0; k < dim; ++k) {
        const Axis& axis = problem.measurement.axes()[k];
        const double next = axis.confined(particle.position[k] +
                                          2 * rate * squared(axis.resolution) * s * g[1 + k]);
        if (!settled_out)
          unrest = std::max(
              unrest, std::abs(axis.gap(next, particle.position[k])) / (rate * axis.resolution));
        particle.position[k] = next;
      }
      if (!settled_out) unrest = std::max(unrest, std::abs(excess));
    }
    if (++problem.iterations % kStepsPerTidy == 0) problem.merge(0.02);
    if (unrest < tolerance / 10 * problem.penalty) break;
  }
  std::erase_if(problem.spikes, [&](const Spike& particle) {
    return std::abs(particle.amplitude) < 1e4 * negligible;
  });
  problem.merge(0.05);
  problem.recompute_residual();
}

}  // namespace kadapt::spikes
