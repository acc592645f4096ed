#include "kadapt/batch/spikes/gaussian_spots.hpp"

#include "kadapt/core/errors.hpp"
#include "kadapt/core/fields.hpp"
#include "kadapt/core/median.hpp"
#include "kadapt/simd/matrices.hpp"
#include "kadapt/simd/solvers.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt::spikes {
namespace {

/// A spot is cut off this many sigmas out, where it is below 2·10⁻⁸.
constexpr double kSpotReach = 6;

}  // namespace

GaussianSpots::GaussianSpots(const std::vector<Index>& shape, const std::vector<double>& sigma) {
  constexpr Index kMostSamples = Index(1) << 26;
  if (shape.empty() || shape.size() > 3 || std::ranges::min(shape) < 1)
    throw UsageError("the data must have one to three axes, none of them empty");
  if (sigma.size() != 1 && sigma.size() != shape.size())
    throw UsageError("give one sigma, or one for each axis");
  for (std::size_t k = 0; k < shape.size(); ++k) {
    const double width = sigma[sigma.size() > 1 ? k : 0];
    if (!between(0.3, 1e6).contains(width)) throw UsageError("sigma must be at least 0.3 samples");
    axes_.push_back({-0.5, double(shape[k]) - 0.5, false, width});
    whole_.size[3 - shape.size() + k] = shape[k];
    require_within_limit("samples", whole_.count(), kMostSamples);
  }
}

Patch GaussianSpots::patch_of(Input<Spike> spikes, double slack) const {
  Patch patch;
  for (Index k = 0; k < dim(); ++k) {
    const double reach = (kSpotReach + slack) * axes_[k].resolution;
    double low = kInfinity;
    double high = -kInfinity;
    for (const Spike& spike : spikes) {
      low = std::min(low, spike.position[k] - reach);
      high = std::max(high, spike.position[k] + reach);
    }
    const Index at = leading() + k;
    patch.low[at] = std::max<Index>(Index(std::ceil(low)), 0);
    patch.size[at] = std::min(Index(std::floor(high)) + 1, whole_.size[at]) - patch.low[at];
  }
  return patch;
}

void GaussianSpots::atoms(Input<double> position, const Patch& patch, Grid<double> rows) const {
  // The spot is a product over the axes: row 3·axis + order is one factor, or a derivative of it.
  thread_local Matrix<double> scratch;
  scratch.resize(9, std::ranges::max(patch.size));
  const Grid<double> factors = scratch.grid();
  for (Index axis = 0; axis < leading(); ++axis) factors[3 * axis][0] = 1;
  for (Index axis = leading(); axis < 3; ++axis) {
    const double rate = 1 / squared(axes_[axis - leading()].resolution);
    const double start = double(patch.low[axis]) - position[axis - leading()];
    const Output<double> values = factors[3 * axis].first(patch.size[axis]);
    for (Index i = 0; i < patch.size[axis]; ++i) values[i] = -squared(start + double(i)) * rate / 2;
    simd::exponentials<double>(values);
    for (Index i = 0; i < patch.size[axis]; ++i) {
      const double slope = (start + double(i)) * rate;
      if (values[i] < 1e-30) values[i] = 0;
      factors[3 * axis + 1][i] = slope * values[i];
      factors[3 * axis + 2][i] = (slope * slope - rate) * values[i];
    }
  }
  for (Index r = 0; r < rows.count; ++r) {
    const auto factor = [&](Index axis) {
      return factors[3 * axis +
                     (r > 0 && (r - 1) % dim() == axis - leading() ? (r - 1) / dim() + 1 : 0)]
          .data();
    };
    const double* const line = factor(2);
    double* to = rows[r].data();
    for (Index i = 0; i < patch.size[0]; ++i) {
      for (Index j = 0; j < patch.size[1]; ++j, to += patch.size[2]) {
        const double gain = factor(0)[i] * factor(1)[j];
        for (Index k = 0; k < patch.size[2]; ++k) to[k] = gain * line[k];
      }
    }
  }
}

// One axis at a time: filter along the first, and then transpose it to the back.
void GaussianSpots::scan(Input<double> samples, Scan& scan) const {
  scan.values.assign(samples.begin(), samples.end());
  scan.size = whole_.size;
  scan.steps.clear();
  Vector<double> filtered;
  for (Index k = 0; k < dim(); ++k) {
    const double sigma = axes_[k].resolution;
    const Index count = whole_.size[leading() + k];
    const auto per_sample = Index(std::ceil((dim() == 3 ? 1.5 : 3) / sigma));
    const Index points = count * per_sample + 1;
    const Index others = std::ssize(scan.values) / count;
    const auto reach = std::min(Index(std::ceil(kSpotReach * sigma)), count);
    Matrix<double> taps(per_sample, 2 * reach + 1);
    for (Index phase = 0; phase < per_sample; ++phase) {
      for (Index t = -reach; t <= reach; ++t) {
        taps[phase][t + reach] =
            std::exp(-squared((double(t) + 0.5 - double(phase) / double(per_sample)) / sigma) / 2);
      }
    }
    filtered.assign(points * others, 0);
    for (Index point = 0; point < points; ++point) {
      const Index centre = point / per_sample;
      const Index first = std::max<Index>(centre - reach, 0);
      const Index used = std::min(centre + reach + 1, count) - first;
      const Input<double> gains = taps[point % per_sample].subspan(first - centre + reach, used);
      if (others == 1) {
        filtered[point] = simd::dot<double>(gains, Input<double>(scan.values).subspan(first));
      } else {
        simd::add_rows<double>(Output<double>(filtered).subspan(point * others), gains,
                               {&scan.values[first * others], used, others});
      }
    }
    scan.values.resize(filtered.size());
    simd::transpose<double>({scan.values.data(), others, points},
                            {filtered.data(), points, others});
    scan.size[leading() + k] = points;
    scan.steps.push_back(1 / double(per_sample));
  }
}

// Fourth differences all but cancel a spot, and the median ignores what they leave.
double GaussianSpots::noise(Input<double> samples) const {
  const Index axis = std::ranges::max_element(whole_.size.rbegin(), whole_.size.rend()).base() -
                     whole_.size.begin() - 1;
  const Index step = axis == 2 ? 1 : whole_.size[2] * (axis == 0 ? whole_.size[1] : 1);
  std::vector<double> sizes;
  for (Index i = 0; i < std::ssize(samples); i += std::ssize(samples) / 100'000 * 2 + 1) {
    if (i / step % whole_.size[axis] + 4 >= whole_.size[axis]) continue;
    const auto at = [&](Index k) { return samples[i + k * step]; };
    sizes.push_back(std::abs(at(0) - 4 * at(1) + 6 * at(2) - 4 * at(3) + at(4)));
  }
  if (sizes.empty()) return 0;
  return upper_median(sizes) / (0.6745 * std::sqrt(70.0));
}

}  // namespace kadapt::spikes
