#include "kadapt/batch/smoothing/local_fit.hpp"

#include "kadapt/batch/smoothing/running_fit.hpp"
#include "kadapt/core/interrupt.hpp"
#include "kadapt/core/parallel.hpp"

namespace kadapt::smoothing {
namespace {

struct Job {
  const Sample& sample;
  const Neighbourhood& neighbourhood;
  Rows<double> points;
  const Wanted& wanted;
  LocalFits& fits;

  /// `quickly(point, at)` may answer for a point; the rest are summed directly.
  template <class Quick>
  void run(Index first, Index end, Quick quickly) const {
    DirectFit direct(sample, neighbourhood, wanted);
    for (Index i = first, slow = 0; i < end; ++i) {
      if (i > first && std::ranges::equal(points[i], points[i - 1])) {
        repeat(i);
      } else if (!quickly(points[i][0], i)) {
        if (++slow % 64 == 0) stop_if_interrupted();
        direct.fit(points[i], fits, i);
      }
    }
  }

  void repeat(Index i) const {
    fits.values[i] = fits.values[i - 1];
    fits.influence[i] = fits.influence[i - 1];
    if (wanted.variance) fits.variances[i] = fits.variances[i - 1];
    if (wanted.order > 0)
      std::copy_n(&fits.derivatives[(i - 1) * points.dim], points.dim,
                  &fits.derivatives[i * points.dim]);
  }

  template <Index kDegree, Index kWeightDegree, bool kVariance>
  void run_moments(Index first, Index end) const {
    RunningFit<kDegree, kWeightDegree, kVariance> running(sample, neighbourhood, wanted);
    run(first, end, [&](double point, Index at) { return running.fit(point, fits, at); });
  }

  template <Index kDegree = 0>
  void dispatch(Index first, Index end) const {
    if constexpr (kDegree < 3) {
      if (neighbourhood.degree > kDegree) return dispatch<kDegree + 1>(first, end);
    }
    const auto with_weight = [&]<Index kWeightDegree>() {
      wanted.variance ? run_moments<kDegree, kWeightDegree, true>(first, end)
                      : run_moments<kDegree, kWeightDegree, false>(first, end);
    };
    if (neighbourhood.weighting == Weighting::tricube) return with_weight.template operator()<9>();
    if (neighbourhood.weighting == Weighting::epanechnikov)
      return with_weight.template operator()<2>();
    with_weight.template operator()<0>();
  }
};

}  // namespace

LocalFits fit_locally(const Sample& sample, const Neighbourhood& neighbourhood, Rows<double> points,
                      const Wanted& wanted) {
  LocalFits fits(points.count, sample.dim(), wanted);
  const Job job{sample, neighbourhood, points, wanted, fits};
  const bool by_moments = sample.dim() == 1 && neighbourhood.weighting != Weighting::gaussian &&
                          neighbourhood.likelihood.is_normal();
  // Each piece starts its sums afresh, so there are few; their number does not depend on the
  // threads.
  const Index pieces =
      std::clamp<Index>(points.count / (by_moments ? 4096 : 64), 1, by_moments ? 8 : 64);
  parallel_for(pieces, [&](Index piece) {
    const Index first = piece * points.count / pieces;
    const Index end = (piece + 1) * points.count / pieces;
    by_moments ? job.dispatch(first, end)
               : job.run(first, end, [](double, Index) { return false; });
  });
  stop_if_interrupted();
  return fits;
}

double count_terms(Index dim, Index degree) {
  double terms = 1;
  for (Index k = 1; k <= degree; ++k) terms *= double(dim + k) / double(k);
  return std::round(terms);
}

}  // namespace kadapt::smoothing
