#include "kadapt/batch/smoothing/local_regression.hpp"

#include <numeric>

#include "kadapt/core/errors.hpp"
#include "kadapt/core/median.hpp"
#include "kadapt/simd/matrices.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt {
namespace {

/// The standard deviation without the outer tenth at each end, which is how R's loess puts inputs
/// on one scale; the full one if that is 0.
double trimmed_deviation(Input<double> column) {
  std::vector<double> values(column.begin(), column.end());
  std::sort(values.begin(), values.end());
  for (const Index trim : {(std::ssize(values) + 9) / 10, Index(0)}) {
    if (std::ssize(values) < 2 * trim + 2) continue;
    const Input<double> kept = Input<double>(values).subspan(trim, values.size() - 2 * trim);
    const double mean = std::reduce(kept.begin(), kept.end()) / double(kept.size());
    double squares = 0;
    for (const double value : kept) squares += squared(value - mean);
    if (kept.back() > kept.front()) return std::sqrt(squares / double(kept.size() - 1));
  }
  return 1;
}

double median_of(std::vector<double> values) {
  const double upper = upper_median(values);
  if (values.size() % 2 == 1) return upper;
  return (upper + std::ranges::max(Input<double>(values).first(values.size() / 2))) / 2;
}

/// The rows in order of their first input, then of the rest, then of `ties`.
std::vector<Index> in_order(Rows<double> x, Rows<double> ties) {
  std::vector<std::pair<double, Index>> keyed(x.count);
  for (Index i = 0; i < x.count; ++i) keyed[i] = {x[i][0], i};
  const auto before = [&](const auto& a, const auto& b) {
    if (a.first != b.first) return a.first < b.first;
    if (!std::ranges::equal(x[a.second], x[b.second]))
      return std::ranges::lexicographical_compare(x[a.second], x[b.second]);
    return ties[a.second][0] < ties[b.second][0];
  };
  if (!std::is_sorted(keyed.begin(), keyed.end(), before))
    std::sort(keyed.begin(), keyed.end(), before);
  std::vector<Index> order(x.count);
  std::ranges::transform(keyed, order.begin(), [](const auto& key) { return key.second; });
  return order;
}

}  // namespace

void LocalRegression::Options::describe(Fields& field) {
  field("kernel", weighting, {"tricube", "epanechnikov", "gaussian", "uniform"},
        "How a row's weight falls with distance");
  field("degree", degree, between(0, 3), "Of the local polynomial");
  field("span", span, at_least(0),
        "Share of the rows in each neighbourhood; 0 leaves it to be chosen");
  field("bandwidth", bandwidth, at_least(0), "A fixed width instead: one, or one for each input");
  field("adaptive", adaptive, "Whether a span is chosen, or else a fixed width");
  field("criterion", criterion, {"loo", "gcv"}, "What it is chosen by");
  field("robust-iterations", robust_iterations, between(0, 100),
        "Refits with outliers weighted down");
  likelihood.describe(field, "family");
  Fields::require(span == 0 || bandwidth[0] == 0, "give span or bandwidth, not both");
  Fields::require(bandwidth.size() == 1 || std::ranges::min(bandwidth) > 0,
                  "every bandwidth must be above 0");
  Fields::require(robust_iterations == 0 || likelihood.is_normal(),
                  "robust iterations are for the normal family");
}

void LocalRegression::fit(const Training& training) {
  constexpr double kMostTerms = 1000;
  if (!training.offset.empty()) throw UsageError("local regression takes no offset");
  require_within_limit(
      "terms of the local polynomial",
      Index(std::min(smoothing::count_terms(training.x.dim, options_.degree), 1e18)),
      Index(kMostTerms));
  for (Index i = 0; i < training.size(); ++i) options_.likelihood.check(training.y[i][0], i);
  take_sample(training);
  span_ = options_.span;
  width_ = has_bandwidth() ? 1 : 0;
  const bool choosing = span_ == 0 && width_ == 0;
  if (choosing) choose_width();
  for (Index pass = 0; pass < options_.robust_iterations; ++pass) {
    downweight_outliers();
    if (choosing && pass == 0) choose_width();  // outliers will have made the first choice too wide
  }
}

void LocalRegression::take_sample(const Training& training) {
  const Index dim = training.x.dim;
  // Leaving out a row is no test while its copy stays in, so a choice of width merges copies.
  const bool merging = options_.span == 0 && !has_bandwidth();
  std::vector<Index> kept;
  for (const Index i : in_order(training.x, training.y)) {
    if (training.weight(i) == 0) continue;
    if (merging && !kept.empty() && training.y[i][0] == sample_.y.back() &&
        std::ranges::equal(training.x[i], training.x[kept.back()])) {
      sample_.precisions.back() += training.weight(i);
      continue;
    }
    kept.push_back(i);
    sample_.y.push_back(training.y[i][0]);
    sample_.precisions.push_back(training.weight(i));
  }
  sample_.weights = sample_.precisions;

  if (options_.bandwidth.size() > 1 && std::ssize(options_.bandwidth) != dim)
    throw UsageError("give one bandwidth, or one for each input");
  sample_.x.resize(dim, sample_.size());
  for (Index j = 0; j < dim; ++j) {
    for (Index i = 0; i < sample_.size(); ++i) sample_.x[j][i] = training.x[kept[i]][j];
    const double given = options_.bandwidth[options_.bandwidth.size() > 1 ? j : 0];
    // One input is left as it is, so that no rounding moves a row across the edge of a window.
    scales_.push_back(dim == 1 ? 1 : has_bandwidth() ? given : trimmed_deviation(sample_.x[j]));
    for (double& value : sample_.x[j]) value /= scales_[j];
  }
}

smoothing::Neighbourhood LocalRegression::neighbourhood() const {
  smoothing::Neighbourhood around{options_.weighting, options_.degree, options_.likelihood, 0,
                                  width_};
  if (has_bandwidth() && sample_.dim() == 1) around.stretch = options_.bandwidth[0];
  if (span_ == 0) return around;
  around.count = std::clamp<Index>(Index(std::min(span_, 1.0) * double(sample_.size()) + 1e-10), 1,
                                   sample_.size());
  around.stretch = std::sqrt(std::max(span_, 1.0));
  return around;
}

// From the widest down, by coarse steps until it is clearly getting worse, and then by fine ones.
void LocalRegression::choose_width() {
  const auto n = double(sample_.size());
  const bool gaussian = options_.weighting == smoothing::Weighting::gaussian;
  const double fewest = (gaussian ? 1 : smoothing::count_terms(sample_.dim(), options_.degree)) + 2;
  double extent = 0;
  for (Index j = 0; j < sample_.dim(); ++j)
    extent += squared(std::ranges::max(sample_.x[j]) - std::ranges::min(sample_.x[j]));
  double& value = options_.adaptive ? span_ : width_;
  const double widest = options_.adaptive || extent == 0 ? 1 : std::sqrt(extent);
  const double narrowest = widest * std::min(fewest / n, 1.0) / (options_.adaptive ? 1 : 4);

  double best = widest;
  double least = kInfinity;
  const auto consider = [&](double next) {
    value = std::clamp(next, narrowest, widest);
    const double score = criterion();
    if (score < least * (1 - 1e-9)) {
      least = score;
      best = value;
    }
    return score;
  };
  for (double next = widest; next > narrowest / 2; next /= 2) {
    if (consider(next) > 1.15 * least && next < best / 6) break;
  }
  for (const double step : {std::sqrt(2), std::pow(2, 0.25), std::pow(2, 0.125)}) {
    const double centre = best;
    consider(centre * step);
    if (best == centre) consider(centre / step);
  }
  value = best;
}

double LocalRegression::criterion() const {
  const smoothing::LocalFits fits = fit_at_rows({});
  const Likelihood& likelihood = options_.likelihood;
  double total = 0;
  double freedom = 0;
  for (Index i = 0; i < sample_.size(); ++i) {
    const double eta = fits.values[i];
    const double mean = likelihood.mean(eta);
    const double slope = likelihood.slope(mean);
    const double reach =
        fits.influence[i] * sample_.weights[i] * ratio(slope, likelihood.variance(mean));
    const double leverage = reach * slope;
    freedom += leverage;
    if (options_.criterion == Criterion::loo && leverage > 1 - 1e-9) return kInfinity;
    // Exact for the normal family, and one Newton step for the others.
    const double without = options_.criterion == Criterion::loo
                               ? eta - reach * (sample_.y[i] - mean) / (1 - leverage)
                               : eta;
    total +=
        sample_.weights[i] * (likelihood.is_normal() ? squared(sample_.y[i] - without)
                                                     : likelihood.deviance(sample_.y[i], without));
  }
  const double left = 1 - freedom / double(sample_.size());
  return options_.criterion == Criterion::loo ? total
         : left > 1e-9                        ? total / squared(left)
                                              : kInfinity;
}

void LocalRegression::downweight_outliers() {
  std::vector<double> sizes = fit_at_rows({}).values;
  for (Index i = 0; i < sample_.size(); ++i) sizes[i] = std::abs(sample_.y[i] - sizes[i]);
  // Where most rows are fitted exactly, rounding errors must not count as outliers.
  const double cut = std::max(6 * median_of(sizes), 1e-9 * simd::peak<double>(sizes));
  if (cut <= 1e-13 * simd::peak<double>(sample_.y)) return;
  for (Index i = 0; i < sample_.size(); ++i) {
    sample_.weights[i] =
        sample_.precisions[i] * squared(std::max(1 - squared(sizes[i] / cut), 0.0));
  }
}

smoothing::LocalFits LocalRegression::fit_at_rows(const smoothing::Wanted& wanted) const {
  if (sample_.dim() == 1)
    return fit_locally(sample_, neighbourhood(), as_column(sample_.x[0]), wanted);
  Matrix<double> points(sample_.size(), sample_.dim());
  simd::transpose<double>(points.grid(), sample_.x.grid());
  return fit_locally(sample_, neighbourhood(), points.grid(), wanted);
}

// The residual sum of squares over its expectation, n − 2·tr S + tr SᵀS.
double LocalRegression::dispersion() const {
  const Likelihood& likelihood = options_.likelihood;
  if (!likelihood.has_dispersion()) return 1;
  const smoothing::LocalFits fits = fit_at_rows({.variance = true});
  double squares = 0;
  double freedom = 0;
  for (Index i = 0; i < sample_.size(); ++i) {
    const double mean = likelihood.mean(fits.values[i]);
    squares += sample_.weights[i] * squared(sample_.y[i] - mean) / likelihood.variance(mean);
    freedom += sample_.weights[i] *
               (1 / sample_.precisions[i] - 2 * fits.influence[i] + fits.variances[i]);
  }
  return freedom > 1e-9 ? squares / freedom : kNaN;
}

Matrix<double> LocalRegression::predict(Rows<double> x, const Query& query) const {
  const bool derivative = query.kind == Query::Kind::derivative;
  const bool error = query.kind == Query::Kind::standard_error;
  if (derivative && (query.order < 1 || query.order > options_.degree))
    throw UsageError("the order of a derivative must be from 1 to the degree");
  if (derivative && query.order > 1 && !options_.likelihood.is_normal())
    throw UsageError("higher derivatives are for the normal family");
  const std::vector<Index> order = in_order(x, x);
  Vector<double> scaled(x.count * x.dim);
  for (Index i = 0; i < x.count; ++i) {
    for (Index j = 0; j < x.dim; ++j) scaled[i * x.dim + j] = x[order[i]][j] / scales_[j];
  }
  const smoothing::LocalFits fits =
      fit_locally(sample_, neighbourhood(), {scaled.data(), x.count, x.dim},
                  {derivative ? query.order : 0, error});

  const double noise = error ? dispersion() : 0;
  Matrix<double> answers(x.count, derivative ? x.dim : 1);
  for (Index i = 0; i < x.count; ++i) {
    const Output<double> answer = answers[order[i]];
    const double mean = options_.likelihood.mean(fits.values[i]);
    answer[0] = query.kind == Query::Kind::decision ? fits.values[i] : mean;
    if (error)
      answer[0] =
          options_.likelihood.slope(mean) * std::sqrt(noise * std::max(fits.variances[i], 0.0));
    for (Index j = 0; derivative && j < x.dim; ++j) {
      answer[j] = options_.likelihood.slope(mean) * fits.derivatives[i * x.dim + j] /
                  std::pow(scales_[j], double(query.order));
    }
  }
  return answers;
}

Findings LocalRegression::findings() const {
  if (span_ > 0) return {{"span", finding(span_)}};
  Vector<double> widths = scales_;
  simd::scale<double>(widths, neighbourhood().stretch);
  return {{"bandwidth", finding(widths)}};
}

void LocalRegression::state(Archive& archive, Index dim) {
  const Index count =
      archive.size("rows", sample_.size(), Archive::kLargestCount, dim * Index(sizeof(double)));
  sample_.x.resize(dim, count);
  archive("inputs", sample_.x);
  for (Vector<double>* column : {&sample_.y, &sample_.precisions, &sample_.weights}) {
    column->resize(count);
    archive("column", *column);
  }
  scales_.resize(dim);
  archive("scales", scales_);
  archive("span", span_);
  archive("width", width_);
  Archive::require(count > 0 && span_ >= 0 && width_ >= 0 && std::isfinite(span_ + width_) &&
                       std::ranges::all_of(scales_, [](double scale) { return scale > 0; }),
                   "width");
  for (Index j = 0; j < dim; ++j)
    Archive::require(std::isfinite(simd::peak<double>(sample_.x[j])), "inputs");
  Archive::require(dim > 1 || std::ranges::is_sorted(sample_.x[0]), "inputs");
}

}  // namespace kadapt
