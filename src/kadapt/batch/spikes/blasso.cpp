#include "kadapt/batch/spikes/blasso.hpp"

#include <map>
#include <numeric>

#include "kadapt/simd/vectors.hpp"

namespace kadapt::spikes {
namespace {

/// Climbs |⟨ϕ(x), residual⟩| from a grid point, by a Newton step along each axis.
void climb_peak(const Measurement& measurement, Input<double> residual, Spike& peak) {
  const Index dim = measurement.dim();
  std::array<double, 7> values{};
  const Output<double> used = Output<double>(values).first(1 + 2 * dim);
  const double direction = sign(peak.amplitude);
  measurement.correlate(peak, residual, used);
  peak.amplitude = values[0];
  double longest = 0.25;
  for (int step = 0; step < 30; ++step) {
    Spike next = peak;
    double promised = 0;
    for (Index k = 0; k < dim; ++k) {
      const Axis& axis = measurement.axes()[k];
      const double slope = direction * values[1 + k];
      const double move =
          std::min(std::abs(slope) / std::max(-direction * values[1 + dim + k], 1e-300),
                   longest * axis.resolution);
      next.position[k] = axis.confined(peak.position[k] + std::copysign(move, slope));
      promised += std::abs(slope * axis.gap(next.position[k], peak.position[k]));
    }
    if (promised <= 1e-9 * std::abs(peak.amplitude)) return;
    const auto before = values;
    measurement.correlate(next, residual, used);
    if (direction * values[0] > direction * peak.amplitude) {
      peak = {values[0], next.position};
    } else {
      values = before;
      longest = measurement.distance(next, peak) / 4;
    }
  }
}

bool is_grid_peak(const Searchable::Scan& scan, const std::array<Index, 3>& at, Index offset) {
  const double value = scan.values[offset];
  const std::array<Index, 3> strides{scan.size[1] * scan.size[2], scan.size[2], 1};
  for (int k = 2; k >= 0; --k) {
    if (at[k] > 0 && (scan.values[offset - strides[k]] - value) * value >= 0) return false;
    if (at[k] + 1 < scan.size[k] && (scan.values[offset + strides[k]] - value) * value > 0)
      return false;
  }
  return true;
}

}  // namespace

void Blasso::recompute_residual() {
  std::ranges::transform(y, residual.begin(), [&](double value) { return value - background; });
  measurement.render(spikes, -1, residual);
}

double Blasso::relax_background(double gain) {
  if (!fits_background) return 0;
  const double mean = std::reduce(residual.begin(), residual.end()) / double(residual.size());
  background += gain * mean;
  for (double& value : residual) value -= gain * mean;
  return mean;
}

double Blasso::objective() const {
  double total = simd::energy<double>(residual) / 2;
  for (const Spike& spike : spikes) total += penalty * std::abs(spike.amplitude);
  return total;
}

Spikes Blasso::peaks(double floor) const {
  constexpr double kGridLoss = 0.85;  // a peak between grid points is at most this much higher
  constexpr Index kStretch = 32;      // most of the grid is low, and is passed over in stretches
  thread_local Searchable::Scan kept;
  Searchable::Scan& scan = kept;  // each use of a thread_local costs a call in a shared library
  measurement.scan(residual, scan);
  Spikes found;
  std::array<Index, 3> at{};
  for (at[0] = 0; at[0] < scan.size[0]; ++at[0]) {
    for (at[1] = 0; at[1] < scan.size[1]; ++at[1]) {
      const Index line = (at[0] * scan.size[1] + at[1]) * scan.size[2];
      const Input<double> values = Input<double>(scan.values).subspan(line, scan.size[2]);
      for (at[2] = 0; at[2] < scan.size[2]; ++at[2]) {
        if (at[2] % kStretch == 0 &&
            simd::peak<double>(values.subspan(at[2], std::min(kStretch, scan.size[2] - at[2]))) <=
                kGridLoss * floor) {
          at[2] += kStretch - 1;
          continue;
        }
        const double value = values[at[2]];
        if ((positive ? value : std::abs(value)) <= kGridLoss * floor ||
            !is_grid_peak(scan, at, line + at[2]))
          continue;
        Spike peak{value, {}};
        for (Index k = 0; k < measurement.dim(); ++k) {
          peak.position.push_back(measurement.axes()[k].low +
                                  double(at[3 - measurement.dim() + k]) * scan.steps[k]);
        }
        climb_peak(measurement, residual, peak);
        if (std::abs(peak.amplitude) > floor) found.push_back(peak);
      }
    }
  }
  std::ranges::stable_sort(found, std::greater(),
                           [](const Spike& peak) { return std::abs(peak.amplitude); });
  return found;
}

bool Blasso::merge(double distance) {
  const auto near = neighbours_within(measurement, spikes, distance);
  for (std::size_t i = 0; i < spikes.size(); ++i) {
    for (const Index j : near[i]) {
      Spike& kept = spikes[i];
      Spike& other = spikes[j];
      if (kept.amplitude * other.amplitude <= 0) continue;
      kept.amplitude += other.amplitude;
      for (Index k = 0; k < measurement.dim(); ++k) {
        const Axis& axis = measurement.axes()[k];
        kept.position[k] =
            axis.confined(kept.position[k] + other.amplitude / kept.amplitude *
                                                 axis.gap(other.position[k], kept.position[k]));
      }
      other.amplitude = 0;
    }
  }
  const bool merged =
      std::erase_if(spikes, [](const Spike& spike) { return spike.amplitude == 0; }) > 0;
  if (merged) recompute_residual();
  return merged;
}

std::vector<std::vector<Index>> neighbours_within(const Searchable& measurement,
                                                  const Spikes& spikes, double distance) {
  using Cell = std::array<Index, 3>;
  const Index dim = measurement.is_local() ? measurement.dim() : 0;
  std::map<Cell, std::vector<Index>> cells;
  for (Index i = 0; i < std::ssize(spikes); ++i) {
    Cell cell{};
    for (Index k = 0; k < dim; ++k)
      cell[k] =
          Index(std::floor(spikes[i].position[k] / measurement.axes()[k].resolution / distance));
    cells[cell].push_back(i);
  }
  std::vector<std::vector<Index>> near(spikes.size());
  for (const auto& [cell, members] : cells) {
    for (Index code = 0; code < std::array<Index, 4>{1, 3, 9, 27}[dim]; ++code) {
      Cell beside = cell;
      for (Index k = 0, rest = code; k < dim; ++k, rest /= 3) beside[k] += rest % 3 - 1;
      const auto others = cells.find(beside);
      if (others == cells.end()) continue;
      for (const Index i : members) {
        for (const Index j : others->second) {
          if (i != j && measurement.distance(spikes[i], spikes[j]) <= distance)
            near[i].push_back(j);
        }
      }
    }
  }
  return near;
}

}  // namespace kadapt::spikes
