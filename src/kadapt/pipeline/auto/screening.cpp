#include "kadapt/pipeline/auto/screening.hpp"

#include <numeric>

#include "kadapt/core/median.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt::search {
namespace {

constexpr Index kLeadsPerTest = 6;

/// Centres and scales to unit power; a constant becomes 0.
void normalise(Output<double> values) {
  const double mean = std::reduce(values.begin(), values.end()) / double(values.size());
  const double before = simd::energy<double>(values);
  for (double& value : values) value -= mean;
  const double energy = simd::energy<double>(values);
  simd::scale<double>(values,
                      energy > 1e-20 * before ? std::sqrt(double(values.size()) / energy) : 0);
}

/// One row: the squared length of each column, raised to `power`.
Matrix<double> magnitudes(Rows<double> planes, double power) {
  Matrix<double> result(1, planes.dim);
  for (Index t = 0; t < planes.dim; ++t) {
    const double square = squared(planes[0][t]) + (planes.count == 2 ? squared(planes[1][t]) : 0);
    result[0][t] = power == 1 ? square : std::sqrt(square);
  }
  return result;
}

/// A filter that removes the correlation of neighbours. It sharpens a peak that a slow signal
/// would smear over many lags.
void emphasise(Output<double> values, double pole) {
  for (std::size_t t = values.size(); t-- > 1;) values[t] -= pole * values[t - 1];
  values[0] = 0;
}

/// For each lag up to `most`, the size of the correlation of `residuals` with the delayed `planes`,
/// whose first column is time `origin`.
std::vector<double> correlate(Matrix<double> residuals, Matrix<double> planes, const Times& times,
                              Index origin, Index most) {
  const Index count = std::ssize(times);
  for (Index p = 0; p < planes.count(); ++p) normalise(planes[p]);
  const double pole =
      0.95 * simd::dot<double>(planes[0].subspan(1), planes[0]) / double(planes.dim());
  for (Matrix<double>* both : {&residuals, &planes}) {
    for (Index p = 0; p < both->count(); ++p) {
      normalise((*both)[p]);
      emphasise((*both)[p], pole);
      normalise((*both)[p]);
    }
  }

  std::vector<double> scores(most + 1);
  Vector<double> sums;
  Vector<double> piece(most + 1);
  for (Index pair = 0; pair < residuals.count() * planes.count(); ++pair) {
    const Input<double> residual = residuals[pair / planes.count()];
    sums.assign(most + 1, 0);
    for (Index first = 0, end = 1; first < count; first = end++) {
      while (end < count && times[end] == times[end - 1] + 1) ++end;
      const double* now = &planes[pair % planes.count()][times[first] - origin];
      simd::dots<double>({now, most + 1, end - first, -1}, residual.subspan(first, end - first),
                         piece);
      simd::add_scaled<double>(sums, 1, piece);
    }
    for (Index lag = 0; lag <= most; ++lag) scores[lag] += squared(sums[lag]) / double(count);
  }
  // Several parts give a larger sum by chance; this is about its excess over that.
  const double chance = std::sqrt(double(residuals.count() * planes.count())) - 1;
  for (double& score : scores) score = std::sqrt(score) - 0.8 * chance;
  return scores;
}

void add_leads(std::vector<Lead>& leads, std::vector<double> scores, Index signal, Index low,
               bool linear) {
  scores.erase(scores.begin(), scores.begin() + low);
  const auto lags = double(scores.size());
  // Bursts and slow signals widen the spread that chance gives; most lags show how much.
  double spread = 1;
  if (scores.size() >= 64) {
    std::vector<double> sorted = scores;
    spread = std::max(1.0, upper_median(sorted) / 0.675);
  }
  for (Index found = 0; found < kLeadsPerTest; ++found) {
    const auto best = std::ranges::max_element(scores);
    const Index lag = best - scores.begin();
    // Among many distant lags, one stands out by chance more easily than among the first few.
    const double rivals = lag < 8 ? std::min(lags, 8.0) : lags;
    if (*best / spread > std::sqrt(2 * std::log(rivals)) + 1.2)
      leads.push_back({{signal, low + lag}, *best / spread, linear});
    *best = 0;
  }
}

}  // namespace

std::vector<Lead> screen(const Excerpt& excerpt, const Times& times, Rows<double> residuals,
                         const Reach& reach, bool nonlinear) {
  std::vector<Lead> leads;
  for (Index signal = 0; signal < excerpt.signals(); ++signal) {
    const Index low = reach.low[signal];
    const Index most = reach.high[signal];
    if (most < low) continue;
    // Times too early for the longest lag see zeros there.
    const Index origin = times.front() - most;
    Matrix<double> planes(excerpt.parts(), times.back() + 1 - origin);
    for (Index p = 0; p < excerpt.parts(); ++p) {
      const Index from = std::max<Index>(origin, 0);
      std::ranges::copy(excerpt.plane(signal, p).subspan(from, times.back() + 1 - from),
                        &planes[p][from - origin]);
    }
    const auto test = [&](Matrix<double> left, Matrix<double> right, bool linear) {
      add_leads(leads, correlate(std::move(left), std::move(right), times, origin, most), signal,
                low, linear);
    };
    test(Matrix<double>(residuals), planes, true);
    if (!nonlinear) continue;
    test(Matrix<double>(residuals), magnitudes(planes.grid(), 1), false);
    test(magnitudes(residuals, 0.5), magnitudes(planes.grid(), 0.5), false);
  }
  std::ranges::stable_sort(leads, std::greater(), &Lead::score);
  return leads;
}

}  // namespace kadapt::search
