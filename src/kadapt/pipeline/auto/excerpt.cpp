#include "kadapt/pipeline/auto/excerpt.hpp"

#include <numeric>

#include "kadapt/parts/scaler.hpp"

namespace kadapt::search {
namespace {

constexpr Index kStretchRows = 128;
/// A stretch is still if its target varies this much less than the average one's.
constexpr double kStillShare = 1e-3;

/// Returns the signal's scale as it was.
template <Scalar T>
double measure_planes(Grid<double> planes, Index first, bool standardise) {
  Vector<T> values(planes.dim - first);
  const Grid<double> parts = as_real(as_column(Output<T>(values)));
  for (Index p = 0; p < planes.count; ++p) {
    for (Index t = 0; t < parts.count; ++t) parts[t][p] = planes[p][first + t];
  }
  const Level<T> level = measure_level<T>(as_column(Input<T>(values)), true);
  for (Index p = 0; standardise && p < planes.count; ++p) {
    const double offset = p == 0 ? std::real(level.offset) : std::imag(level.offset);
    for (double& value : planes[p]) value = (value - offset) * (1 / level.scale);
  }
  return level.scale;
}

}  // namespace

TapSet joined(TapSet taps, const TapSet& more) {
  taps.insert(taps.end(), more.begin(), more.end());
  std::sort(taps.begin(), taps.end());
  taps.erase(std::unique(taps.begin(), taps.end()), taps.end());
  return taps;
}

TapSet without(TapSet taps, Tap tap) {
  std::erase(taps, tap);
  return taps;
}

bool contains(const TapSet& taps, Tap tap) { return std::ranges::find(taps, tap) != taps.end(); }

Index depth_of(const TapSet& taps) {
  return taps.empty() ? 0 : std::ranges::max(taps, {}, &Tap::lag).lag;
}

Excerpt::Excerpt(Rows<double> raw, Index parts, Index first, bool standardise)
    : parts_(parts), first_(first), planes_(raw.dim, raw.count), whole_run_(raw.count) {
  std::vector<bool> gap(raw.count);
  for (Index j = 0; j < raw.dim; ++j) {
    Index known = 0;
    while (known + 1 < raw.count && !std::isfinite(raw[known][j])) ++known;
    double held = std::isfinite(raw[known][j]) ? raw[known][j] : 0;
    for (Index t = 0; t < raw.count; ++t) {
      if (std::isfinite(raw[t][j])) {
        held = raw[t][j];
      } else {
        gap[t] = true;
      }
      planes_[j][t] = held;
    }
  }
  for (Index t = 0, run = 0; t < raw.count; ++t) whole_run_[t] = run = gap[t] ? 0 : run + 1;
  for (Index signal = 0; signal < signals(); ++signal) {
    const Grid<double> planes = planes_.grid().rows(signal * parts, parts);
    const double scale = parts == 1
                             ? measure_planes<double>(planes, first, standardise)
                             : measure_planes<std::complex<double>>(planes, first, standardise);
    variances_.push_back(standardise ? 1 : squared(scale));
    if (standardise) target_scale_ = scale;
  }
  mark_still_stretches();
}

void Excerpt::mark_still_stretches() {
  const Input<double> y = plane(target(), 0);
  std::vector<double> spreads;
  for (Index start = first_; start < end(); start += kStretchRows) {
    const auto [low, high] =
        std::ranges::minmax(y.subspan(start, std::min(kStretchRows, end() - start)));
    spreads.push_back(squared(high - low));
  }
  const double mean = std::reduce(spreads.begin(), spreads.end()) / double(spreads.size());
  for (const double spread : spreads) still_.push_back(spread < kStillShare * mean);
}

Times Excerpt::times(Index depth, Index clean_depth, Index most) const {
  Times found;
  for (Index t = end() - 1; t >= std::max(first_, depth) && std::ssize(found) < most; --t) {
    if (whole_run_[t] > clean_depth && !still_[(t - first_) / kStretchRows]) found.push_back(t);
  }
  if (clean_depth > 0 &&
      std::ssize(found) < std::min(most, (end() - std::max(first_, depth)) / 8)) {
    return times(depth, clean_depth / 2, most);  // gaps are everywhere: held values must do
  }
  std::ranges::reverse(found);
  return found;
}

Matrix<double> Excerpt::gather(const std::vector<Tap>& taps, Input<Index> times) const {
  std::vector<const double*> sources;
  for (const Tap& tap : taps) {
    for (Index p = 0; p < parts_; ++p) sources.push_back(plane(tap.signal, p).data());
  }
  Matrix<double> rows(std::ssize(times), std::ssize(sources));
  for (Index i = 0; i < rows.count(); ++i) {
    double* to = rows[i].data();
    for (std::size_t j = 0; j < sources.size(); ++j)
      to[j] = sources[j][times[i] - taps[j >> (parts_ - 1)].lag];
  }
  return rows;
}

}  // namespace kadapt::search
