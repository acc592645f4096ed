#include "kadapt/batch/spikes/compression.hpp"

#include "kadapt/batch/spikes/slide.hpp"
#include "kadapt/core/denormals.hpp"
#include "kadapt/core/errors.hpp"
#include "kadapt/core/random.hpp"
#include "kadapt/parts/expansion.hpp"
#include "kadapt/simd/elementwise.hpp"
#include "kadapt/simd/matrices.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt::spikes {
namespace {

/// A centre, measured by its kernel values at fixed points.
class KernelSamples final : public Measurement {
 public:
  KernelSamples(Rows<double> points, double sigma)
      : kernel_{.sigma = sigma}, columns_(points.dim, points.count) {
    axes_.assign(points.dim, {.resolution = sigma});
    whole_.size[2] = points.count;
    simd::transpose<double>(columns_.grid(), points);
  }

  void atoms(Input<double> position, const Patch& /*patch*/, Grid<double> rows) const override {
    values_.resize(1, columns_.dim());
    kernel_.tabulate<double>(values_.grid(), as_row(position), columns_.grid());
    std::ranges::copy(values_[0], rows[0].begin());
    for (Index k = 0; k + 1 < rows.count; ++k) {
      for (Index i = 0; i < rows.dim; ++i)
        rows[k + 1][i] =
            (columns_[k][i] - position[k]) * values_[0][i] * (1 / squared(kernel_.sigma));
    }
  }

 private:
  Kernel kernel_;
  Matrix<double> columns_;
  mutable Matrix<double> values_;
};

/// The centres or, if they are many, a sample of them; and if they are few, points around them too.
Matrix<double> fitting_points(Rows<double> centres, double sigma, Index unknowns) {
  const Index wanted = std::clamp(centres.count, 3 * unknowns, std::max<Index>(4000, 3 * unknowns));
  Random random(1);
  Matrix<double> points(0, centres.dim);
  for (Index i = 0; i < wanted; ++i) {
    points.append(centres[wanted < centres.count ? i * centres.count / wanted : i % centres.count]);
    for (double& value : points[i])
      value +=
          i < centres.count ? 0 : 0.3 * sigma * random.normal() / std::sqrt(double(centres.dim));
  }
  return points;
}

}  // namespace

Compression compress(Rows<double> centres, Input<double> weights, double sigma, Index most,
                     double tolerance) {
  constexpr Index kMostUnknowns = 4096;
  constexpr Index kCandidates = 8;
  if (most < 1 || centres.count < 1)
    throw UsageError("there must be at least one centre, before and after");
  require_within_limit("unknowns (centres times one more than the inputs)",
                       most * (centres.dim + 1), kMostUnknowns);
  const FlushDenormals flush;
  const Matrix<double> points = fitting_points(centres, sigma, most * (centres.dim + 1));
  Dictionary<double> original(centres.dim, {.sigma = sigma});
  for (Index i = 0; i < centres.count; ++i) original.append(centres[i]);
  Vector<double> residual(points.count());
  evaluate_expansion<double>(original, weights, points.grid(), residual);
  const double energy = simd::energy<double>(residual);

  const KernelSamples measurement(points.grid(), sigma);
  Spikes found;
  Vector<double> atom(points.count());
  Vector<double> sizes(points.count());
  const auto add_centre = [&] {  // at the best of the points with the largest errors
    simd::magnitudes<double>(sizes, residual);
    Spike best;
    double best_gain = 0;
    for (Index tried = 0; tried < kCandidates; ++tried) {
      const Input<double> point = points[simd::argmax<double>(sizes)];
      measurement.atoms(point, {}, as_row(Output<double>(atom)));
      const double correlation = simd::dot<double>(atom, residual);
      if (const double amplitude = correlation / simd::energy<double>(atom);
          amplitude * correlation > best_gain) {
        best_gain = amplitude * correlation;
        best = {amplitude, {point.begin(), point.end()}};
      }
      for (std::size_t i = 0; i < sizes.size(); ++i) sizes[i] *= 1 - atom[i];
    }
    if (best_gain > 0) measurement.render({&found.emplace_back(best), 1}, -1, residual);
    return best_gain > 0;
  };

  for (bool growing = true;
       growing && simd::energy<double>(residual) > std::max(tolerance, 1e-14) * energy;) {
    const Index goal = std::min(std::ssize(found) + std::ssize(found) / 3 + 1, most);
    while (std::ssize(found) < goal && growing) growing = add_centre();
    growing &= goal < most;
    slide(measurement, found, residual,
          {.hold_signs = false,
           .least_gain = 1e-4 * simd::energy<double>(residual),
           .most_steps = growing ? 8 : 30,
           .use_curvature = false});
  }
  return {found, ratio(simd::energy<double>(residual), energy)};
}

}  // namespace kadapt::spikes
