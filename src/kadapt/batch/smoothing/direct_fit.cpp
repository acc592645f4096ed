#include "kadapt/batch/smoothing/direct_fit.hpp"

#include <numeric>

#include "kadapt/batch/irls.hpp"
#include "kadapt/simd/elementwise.hpp"
#include "kadapt/simd/matrices.hpp"
#include "kadapt/simd/solvers.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt::smoothing {
namespace {

/// The squared distance within which rows can have weight. A Gaussian's reach is where it has
/// fallen to 10⁻¹⁶ of its value at the nearest row.
double squared_reach(Weighting weighting, double width, double nearest_squared) {
  const double reach =
      weighting == Weighting::gaussian ? nearest_squared + 74 * squared(width) : squared(width);
  return std::max(reach, nearest_squared) * (1 + 1e-15);
}

}  // namespace

Span span_at(const Sample& sample, const Neighbourhood& neighbourhood, double point) {
  const Input<double> x = sample.x[0];
  const auto distance_to = [&](Index count) {  // the nearest rows are consecutive
    Index low = 0;
    for (Index high = sample.size() - count; low < high;) {
      const Index middle = (low + high) / 2;
      point - x[middle] > x[middle + count] - point ? low = middle + 1 : high = middle;
    }
    return std::max(point - x[low], x[low + count - 1] - point);
  };
  const double width =
      neighbourhood.stretch * (neighbourhood.count > 0 ? distance_to(neighbourhood.count) : 1);
  const double reach = squared_reach(neighbourhood.weighting, width, squared(distance_to(1)));
  const auto first = std::ranges::partition_point(
      x, [&](double v) { return v < point && squared(v - point) > reach; });
  const auto end = std::ranges::partition_point(
      x, [&](double v) { return v <= point || squared(v - point) <= reach; });
  return {first - x.begin(), end - x.begin(), width};
}

DirectFit::DirectFit(const Sample& sample, const Neighbourhood& neighbourhood, const Wanted& wanted)
    : sample_(sample), neighbourhood_(neighbourhood), wanted_(wanted) {
  for (Index parent = 0;
       parent < std::ssize(terms_) && terms_[parent].degree < neighbourhood.degree; ++parent) {
    for (Index j = terms_[parent].coordinate; j < sample.dim(); ++j)
      terms_.push_back({parent, j, terms_[parent].degree + 1});
  }
}

void DirectFit::fit(Input<double> point, LocalFits& fits, Index at) {
  const double width = gather(point);
  weigh(width);
  const double unit = width > 0 ? width : 1;
  basis_.resize(flat_ ? 1 : std::ssize(terms_), std::ssize(rows_));
  std::ranges::fill(basis_[0], 1);
  for (Index t = 1; t < basis_.count(); ++t) {
    const auto [parent, j, degree] = terms_[t];
    if (degree > 1) simd::multiply_each<double>(basis_[t], basis_[parent], basis_[1 + j]);
    for (Index i = 0; degree == 1 && i < basis_.dim(); ++i)
      basis_[t][i] = (sample_.x[j][rows_[i]] - point[j]) * (1 / unit);
  }

  const auto [influence, variance] =
      neighbourhood_.likelihood.is_normal() ? least_squares() : likelihood();
  fits.values[at] = coefficients_[0];
  fits.influence[at] = influence;
  if (wanted_.variance) fits.variances[at] = variance;
  for (Index t = 1; t < basis_.count(); ++t) {
    // The terms that are one coordinate to the power of the order.
    Index root = t;
    while (terms_[root].degree > 1) root = terms_[root].parent;
    if (terms_[t].degree != wanted_.order || terms_[root].coordinate != terms_[t].coordinate)
      continue;
    fits.derivatives[at * sample_.dim() + terms_[t].coordinate] =
        coefficients_[t] * std::tgamma(double(wanted_.order + 1)) /
        std::pow(unit, double(wanted_.order));
  }
}

double DirectFit::gather(Input<double> point) {
  rows_.clear();
  if (sample_.dim() == 1) {
    const Span span = span_at(sample_, neighbourhood_, point[0]);
    rows_.resize(span.end - span.first);
    std::iota(rows_.begin(), rows_.end(), span.first);
    distances_.resize(rows_.size());
    for (std::size_t i = 0; i < rows_.size(); ++i)
      distances_[i] = squared(sample_.x[0][span.first + Index(i)] - point[0]);
    return span.width;
  }
  distances_.resize(padded<double>(sample_.size()));
  simd::squared_distances<double>({distances_.data(), 1, sample_.size()}, as_row(point),
                                  sample_.x.grid());
  distances_.resize(sample_.size());
  double width = neighbourhood_.stretch;
  if (neighbourhood_.count > 0) {
    sorted_ = distances_;
    std::nth_element(sorted_.begin(), sorted_.begin() + neighbourhood_.count - 1, sorted_.end());
    width *= std::sqrt(sorted_[neighbourhood_.count - 1]);
  }
  const double reach =
      squared_reach(neighbourhood_.weighting, width, distances_[simd::argmin<double>(distances_)]);
  rows_.resize(sample_.size());
  std::size_t kept = 0;
  for (Index i = 0; i < sample_.size(); ++i) {
    rows_[kept] = i;
    kept += std::size_t((distances_[kept] = distances_[i]) <= reach);
  }
  rows_.resize(kept);
  distances_.resize(kept);
  return width;
}

void DirectFit::weigh(double width) {
  const std::size_t n = rows_.size();
  const double nearest = distances_[simd::argmin<double>(distances_)];
  const double rate = ratio(1.0, squared(width));
  weights_.resize(n);
  y_.resize(n);
  const auto shape = [&](const auto& profile) {
    for (std::size_t i = 0; i < n; ++i) weights_[i] = profile(distances_[i] * rate);
  };
  switch (neighbourhood_.weighting) {
    case Weighting::tricube:
      shape([](double t2) {
        const double rest = std::max(1 - t2 * std::sqrt(t2), 0.0);
        return rest * rest * rest;
      });
      break;
    case Weighting::epanechnikov:
      shape([](double t2) { return std::max(1 - t2, 0.0); });
      break;
    case Weighting::gaussian:  // relative to the nearest row, so that they cannot all underflow
      shape([&](double t2) { return (nearest * rate - t2) / 2; });
      simd::exponentials<double>(weights_);
      break;
    case Weighting::uniform:
      shape([](double /*t2*/) { return 1.0; });
  }

  double heaviest = 0;
  for (std::size_t i = 0; i < n; ++i) {
    y_[i] = sample_.y[rows_[i]];
    // Rounding leaves a row on the very edge a trace of weight, which must not decide a slope.
    weights_[i] = weights_[i] > 1e-15 ? weights_[i] * sample_.weights[rows_[i]] : 0;
    heaviest = std::max(heaviest, weights_[i]);
  }
  flat_ = heaviest == 0 || width == 0 ||
          (nearest > squared(width) && neighbourhood_.weighting != Weighting::gaussian);
  for (std::size_t i = 0; heaviest == 0 && i < n; ++i) {
    weights_[i] = distances_[i] <= nearest * (1 + 1e-15) ? sample_.precisions[rows_[i]] : 0;
  }
}

std::pair<double, double> DirectFit::least_squares() {
  const Index terms = basis_.count();
  gram_.resize(terms, terms);
  coefficients_.resize(terms);
  weighted_.resize(weights_.size());
  for (Index t = 0; t < terms; ++t) {
    simd::multiply_each<double>(weighted_, basis_[t], weights_);
    simd::dots<double>(basis_.grid().rows(0, t + 1), weighted_, gram_[t]);
    coefficients_[t] = simd::dot<double>(weighted_, y_);
  }
  const auto entry = [&](Index i, Index j) { return gram_[i][j]; };
  system_.solve(entry, 0, coefficients_);
  unit_.assign(terms, 0);
  unit_[0] = 1;
  system_.solve_again(unit_);

  double variance = 0;
  if (wanted_.variance) {
    std::ranges::fill(weighted_, 0);
    simd::add_rows<double>(weighted_, unit_, basis_.grid());
    for (std::size_t i = 0; i < rows_.size(); ++i)
      variance += squared(weighted_[i] * weights_[i]) / sample_.precisions[rows_[i]];
  }
  return {unit_[0], variance};
}

std::pair<double, double> DirectFit::likelihood() {
  Matrix<double> design(basis_.dim(), basis_.count());
  simd::transpose<double>(design.grid(), basis_.grid());
  // A faint ridge keeps the slopes finite where the few neighbours happen to be separable.
  const double ridge = 1e-8 * std::reduce(weights_.begin(), weights_.end());
  const IrlsFit fit = solve_irls(
      {design.grid().columns(1, design.dim() - 1), as_column(Input<double>(y_)), weights_},
      {neighbourhood_.likelihood, ridge});
  coefficients_.assign(1, fit.weights.back());
  coefficients_.insert(coefficients_.end(), fit.weights.begin(), fit.weights.end() - 1);

  const Input<double> row = fit.covariance[design.dim() - 1];
  double variance = 0;
  for (Index i = 0; wanted_.variance && i < design.count(); ++i) {
    const double mean = neighbourhood_.likelihood.mean(simd::dot<double>(design[i], coefficients_));
    const double information = ratio(squared(neighbourhood_.likelihood.slope(mean)),
                                     neighbourhood_.likelihood.variance(mean));
    const double share = weights_[i] * (row.back() + simd::dot<double>(design[i].subspan(1), row));
    variance += squared(share) * information / sample_.precisions[rows_[i]];
  }
  return {row.back(), variance};
}

}  // namespace kadapt::smoothing
