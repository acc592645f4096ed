#include <numeric>

#include "kadapt/batch/spikes/slide.hpp"
#include "kadapt/batch/spikes/solvers.hpp"

namespace kadapt::spikes {
namespace {

/// In resolutions: spots this near are slid together, and this near affect each other at all.
constexpr double kCoupled = 4.5;
constexpr double kAffected = 8;
constexpr std::size_t kLargestGroup = 16;

/// Slides groups of spikes in turn, again for as long as a neighbouring group has moved.
class Sweeps {
 public:
  Sweeps(Blasso& problem, const SlideOptions& options) : problem_(problem), options_(options) {}

  /// The spikes from `first` on are new, or all need another look.
  void settle(std::size_t first, int most_sweeps) {
    std::vector<bool> stirred(problem_.spikes.size(), true);
    std::fill_n(stirred.begin(), first, false);
    const double gain = 1 / (1 - std::min(covered_share(), 0.8));
    for (int sweep = 0; sweep < most_sweeps && std::ranges::count(stirred, true) > 0; ++sweep) {
      stirred = problem_.measurement.is_local() ? sweep_groups(stirred, sweep) : slide_all();
      // A shift of the background changes every spike's correlation by that times Σϕ.
      const double shift = problem_.relax_background(gain);
      if (squared(shift) * squared(atom_sum()) / problem_.atom_energy > options_.least_gain)
        stirred.assign(stirred.size(), true);
    }
  }

 private:
  double atom_sum() const {
    return problem_.atom_energy * std::pow(2, double(problem_.measurement.dim()) / 2);
  }
  /// How much of a change in the background the spikes take up themselves.
  double covered_share() const {
    return double(problem_.spikes.size()) * squared(atom_sum()) / problem_.atom_energy /
           double(problem_.y.size());
  }

  std::vector<bool> slide_all() {
    slide(problem_.measurement, problem_.spikes, problem_.residual, options_);
    return std::vector<bool>(problem_.spikes.size());
  }

  std::vector<bool> sweep_groups(const std::vector<bool>& stirred, int sweep) {
    const Searchable& measurement = problem_.measurement;
    const Spikes& before = problem_.spikes;
    const Index count = std::ssize(before);
    const auto near = neighbours_within(measurement, before, kAffected);
    std::vector<bool> grouped(count);
    std::vector<bool> disturbed(count);
    std::vector<std::pair<Spikes, std::vector<Index>>> results;
    for (Index n = 0; n < count; ++n) {
      const Index seed =
          (n + sweep * (count * 3 / 8 + 1)) % count;  // so that large clusters are cut differently
      if (!stirred[seed] || grouped[seed]) continue;
      auto& [group, members] = results.emplace_back(Spikes{before[seed]}, std::vector{seed});
      grouped[seed] = true;
      for (std::size_t k = 0; k < members.size(); ++k) {
        for (const Index j : near[members[k]]) {
          // A very near spike is never left behind: apart, the two would creep.
          const double limit = members.size() < kLargestGroup       ? kCoupled
                               : members.size() < 3 * kLargestGroup ? 2
                                                                    : 0;
          if (grouped[j] || measurement.distance(before[members[k]], before[j]) > limit) continue;
          grouped[j] = true;
          members.push_back(j);
          group.push_back(before[j]);
        }
      }
      if (slide(measurement, group, problem_.residual, options_) <= 0) continue;
      for (const Index i : members) {
        for (const Index j : near[i])
          disturbed[j] = disturbed[j] || std::ranges::count(members, j) == 0;
      }
    }

    Spikes after;
    std::vector<bool> next;
    for (Index i = 0; i < count; ++i) {
      if (grouped[i]) continue;
      after.push_back(before[i]);
      next.push_back(disturbed[i]);
    }
    for (const auto& [group, members] : results) {
      after.insert(after.end(), group.begin(), group.end());
      next.resize(after.size(),
                  std::ranges::any_of(members, [&](Index i) { return bool(disturbed[i]); }));
    }
    problem_.spikes = std::move(after);
    return next;
  }

  Blasso& problem_;
  SlideOptions options_;
};

/// Adds the peaks that are the largest in their neighbourhoods, each with its best amplitude alone.
void insert(Blasso& problem, Spikes peaks) {
  if (!problem.measurement.is_local()) peaks.resize(1);
  const auto near = neighbours_within(problem.measurement, peaks, kCoupled);
  for (Index i = 0; i < std::ssize(peaks); ++i) {
    if (std::ranges::any_of(near[i], [&](Index j) { return j < i; })) continue;
    peaks[i].amplitude = shrunk(peaks[i].amplitude, problem.penalty) / problem.atom_energy;
    problem.measurement.render({&peaks[i], 1}, -1, problem.residual);
    problem.spikes.push_back(peaks[i]);
  }
}

}  // namespace

void sliding_frank_wolfe(Blasso& problem, double tolerance, Index most) {
  // An error of δ·penalty in a correlation costs this times δ².
  const double unit = squared(problem.penalty) / problem.atom_energy / 2;
  // Early rounds are undone by later ones, so only the last need settle finely.
  for (const double accuracy : {0.03, tolerance / 10}) {
    Sweeps sweeps(problem, {.penalty = problem.penalty, .least_gain = unit * squared(accuracy)});
    const int patience = accuracy > tolerance ? 6 : 200;
    sweeps.settle(0, patience);
    for (int stalled = 0; problem.iterations < most && stalled < 3; ++problem.iterations) {
      const double before = problem.objective();
      if (problem.merge(0.02)) sweeps.settle(0, patience);
      const Spikes peaks = problem.peaks(problem.penalty * (1 + 10 * accuracy));
      if (peaks.empty()) break;
      const std::size_t first = problem.spikes.size();
      insert(problem, peaks);
      sweeps.settle(first, patience);
      stalled = problem.objective() < before - unit * squared(accuracy) ? 0 : stalled + 1;
    }
  }
}

void refit(Blasso& problem) {
  const double unit = squared(problem.penalty) / problem.atom_energy;
  Sweeps(problem, {.least_gain = 1e-7 * unit}).settle(0, 50);
}

}  // namespace kadapt::spikes
