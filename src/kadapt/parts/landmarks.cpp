#include "kadapt/parts/landmarks.hpp"

#include <numeric>
#include <utility>

#include "kadapt/core/random.hpp"
#include "kadapt/simd/kernels.hpp"
#include "kadapt/simd/matrices.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt::landmarks {
namespace {

/// For every row, the nearest of the landmarks met so far.
template <Real R>
class Assignment {
 public:
  explicit Assignment(Rows<R> rows)
      : columns_(rows.dim, rows.count), nearest_(2, rows.count), table_(kBatch, kSpan) {
    simd::transpose<R>(columns_.grid(), rows);
    clear();
  }

  void clear() {
    std::ranges::fill(nearest_[0], std::numeric_limits<R>::infinity());
    std::ranges::fill(nearest_[1], R{});
  }
  Input<R> distances() const { return nearest_[0]; }
  Index landmark_of(Index row) const { return Index(nearest_[1][row]); }

  void meet(Rows<R> points) {
    for (Index at = 0; at < columns_.dim(); at += kSpan) {
      const Rows<R> columns = columns_.grid().columns(at, std::min(kSpan, columns_.dim() - at));
      for (Index first = 0; first < points.count; first += kBatch) {
        const Rows<R> batch = points.rows(first, std::min(kBatch, points.count - first));
        const Grid<R> table = table_.grid().rows(0, batch.count).columns(0, columns.dim);
        simd::squared_distances<R>(table, batch, columns);
        simd::track_nearest<R>(table, first, &nearest_[0][at], &nearest_[1][at]);
      }
    }
  }

 private:
  static constexpr Index kBatch = 12;
  static constexpr Index kSpan = 192;

  Matrix<R> columns_;
  Matrix<R> nearest_;
  Matrix<R> table_;
};

}  // namespace

template <Real R>
Matrix<R> uniform(Rows<R> rows, Index count, std::uint64_t seed) {
  Random random(seed);
  std::vector<Index> order(rows.count);
  std::iota(order.begin(), order.end(), 0);
  Matrix<R> chosen(0, rows.dim);
  for (Index i = 0; i < std::min(count, rows.count); ++i) {
    std::swap(order[i], order[i + random.below(rows.count - i)]);
    chosen.append(rows[order[i]]);
  }
  return chosen;
}

template <Real R>
Matrix<R> farthest(Rows<R> rows, Index count) {
  Matrix<R> chosen(0, rows.dim);
  if (rows.count == 0) return chosen;
  Vector<R> mean(rows.dim);
  simd::add_rows<R>(mean, Vector<R>(rows.count, R(1) / R(rows.count)), rows);
  Assignment<R> assignment(rows);
  assignment.meet(as_row(Input<R>(mean)));
  Index next = simd::argmin<R>(assignment.distances());
  assignment.clear();
  while (chosen.count() < count && assignment.distances()[next] > 0) {
    chosen.append(rows[next]);
    assignment.meet(rows.rows(next, 1));
    next = simd::argmax<R>(assignment.distances());
  }
  return chosen;
}

template <Real R>
Matrix<R> kmeans(Rows<R> rows, Index count, std::uint64_t seed) {
  constexpr int kIterations = 20;
  Matrix<R> centres = uniform(rows, count, seed);
  Assignment<R> assignment(rows);
  std::vector<Index> cluster(rows.count, -1);
  bool moved = true;
  for (int iteration = 0; iteration < kIterations && moved; ++iteration) {
    assignment.clear();
    assignment.meet(centres.grid());
    moved = false;
    std::vector<Index> members(centres.count());
    for (Index i = 0; i < rows.count; ++i) {
      const Index c = assignment.landmark_of(i);
      moved |= std::exchange(cluster[i], c) != c;
      const R share = 1 / R(++members[c]);
      for (Index j = 0; j < rows.dim; ++j) centres[c][j] += share * (rows[i][j] - centres[c][j]);
    }
  }
  return centres;
}

KADAPT_INSTANTIATE_REAL(uniform);
KADAPT_INSTANTIATE_REAL(farthest);
KADAPT_INSTANTIATE_REAL(kmeans);

}  // namespace kadapt::landmarks
