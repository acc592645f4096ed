#include "kadapt/parts/watchlist.hpp"

#include "kadapt/core/parallel.hpp"
#include "kadapt/simd/matrices.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt {
namespace {

constexpr Index kCentresPerTask = 20 * Kernel::kTableRows;

}  // namespace

template <Scalar T>
Watchlist<T>::Watchlist(Index dim, Index capacity)
    : points_(dim, capacity), results_(kResultRows, capacity), similarities_(padded<R>(capacity)) {}

template <Scalar T>
void Watchlist<T>::evaluate(Rows<R> points, const Dictionary<R>& centres, Input<T> weights,
                            bool track_nearest) {
  first_ = 0;
  end_ = points.count;
  tracking_ = track_nearest;
  simd::transpose<R>(points_.grid(), points);

  const Index tasks = std::max<Index>((centres.size() + kCentresPerTask - 1) / kCentresPerTask, 1);
  results_.resize(tasks * kResultRows, results_.dim());
  const auto result = [&](Index task) {
    return results_.grid().rows(task * kResultRows, kResultRows);
  };
  const auto work = [&](Index task) {
    sweep(result(task), centres, weights, task * kCentresPerTask,
          std::min((task + 1) * kCentresPerTask, centres.size()));
  };
  if (tasks == 1) return work(0);
  parallel_for(tasks, work);

  for (Index task = 1; task < tasks; ++task) {
    const Grid<R> piece = result(task);
    for (Index part = 0; part < kParts<T>; ++part) {
      simd::add_scaled<R>(results_[part], 1, piece[part]);
    }
    for (Index j = 0; tracking_ && j < end_; ++j) {
      if (piece[kDistance][j] < results_[kDistance][j]) {
        results_[kDistance][j] = piece[kDistance][j];
        results_[kCentre][j] = piece[kCentre][j];
      }
    }
  }
}

template <Scalar T>
void Watchlist<T>::sweep(Grid<R> result, const Dictionary<R>& centres, Input<T> weights, Index from,
                         Index to) const {
  for (Index part = 0; part < kParts<T>; ++part) std::ranges::fill(result[part], R{});
  std::ranges::fill(result[kDistance], std::numeric_limits<R>::infinity());
  std::ranges::fill(result[kCentre], R(-1));

  NearestTracker<R> nearest;
  if (tracking_) nearest = {result[kDistance].data(), result[kCentre].data(), from};
  centres.kernel().template add_sums<R>(result, centres.rows().rows(from, to - from),
                                        as_real(as_column(weights.subspan(from, to - from))),
                                        points_.grid().columns(0, end_), nearest);
}

template <Scalar T>
void Watchlist<T>::put(Index i, Input<R> point, T value) {
  end_ = std::max(end_, i + 1);
  for (Index j = 0; j < points_.count(); ++j) points_[j][i] = point[j];
  results_[0][i] = std::real(value);
  if constexpr (Complex<T>) results_[1][i] = value.imag();
}

template <Scalar T>
T Watchlist<T>::value(Index i) const {
  if constexpr (Complex<T>) {
    return {results_[0][i], results_[1][i]};
  } else {
    return results_[0][i];
  }
}

template <Scalar T>
Nearest Watchlist<T>::nearest(Index i) const {
  return {Index(results_[kCentre][i]), results_[kDistance][i]};
}

template <Scalar T>
void Watchlist<T>::add(const Dictionary<R>& centres, Index i, T weight, bool is_new) {
  if (empty()) return;
  const Index from = first_ / padded<R>(1) * padded<R>(1);
  const Grid<R> result = results_.grid().columns(from, end_ - from);
  const Grid<R> table{similarities_.data(), 1, result.dim};
  NearestTracker<R> nearest;
  if (tracking_ && is_new) nearest = {result[kDistance].data(), result[kCentre].data(), i};
  centres.kernel().template tabulate<R>(table, as_row(centres[i]),
                                        points_.grid().columns(from, result.dim), nearest);
  simd::add_scaled<R>(result[0], std::real(weight), table[0]);
  if constexpr (Complex<T>) simd::add_scaled<R>(result[1], weight.imag(), table[0]);
}

template <Scalar T>
void Watchlist<T>::scale(R factor) {
  for (Index part = 0; part < kParts<T> && !empty(); ++part) simd::scale<R>(results_[part], factor);
}

template <Scalar T>
void Watchlist<T>::forget_centre(Index i) {
  for (Index j = first_; tracking_ && j < end_; ++j) {
    if (results_[kCentre][j] == R(i)) {
      results_[kCentre][j] = -1;
      results_[kDistance][j] = -1;  // no later centre can claim to be the nearest
    }
  }
}

template <Scalar T>
void Watchlist<T>::state(Archive& archive) {
  archive("watched", end_, points_.dim());
  archive("points", points_.grid().columns(0, end_));
  archive("values", results_.grid().rows(0, kParts<T>).columns(0, end_));
}

KADAPT_INSTANTIATE(Watchlist);

}  // namespace kadapt
