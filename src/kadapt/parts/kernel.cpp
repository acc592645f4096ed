#include "kadapt/parts/kernel.hpp"

#include <array>

#include "kadapt/core/matrix.hpp"
#include "kadapt/core/median.hpp"
#include "kadapt/core/random.hpp"
#include "kadapt/simd/matrices.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt {

void Kernel::describe(Fields& field) {
  field("kernel", profile,
        {"gaussian|rbf", "laplacian", "matern32", "matern52", "linear", "poly", "sigmoid"},
        "Similarity of two inputs");
  field("sigma", sigma, between(1e-150, 1e150), "Kernel width", follows::kTrialWidth);
  field("degree", degree, between(1, 32), "Power of the poly kernel");
  field("offset", offset, {}, "Constant inside the poly and sigmoid kernels");
  if (radial()) field.untunable();
}

template <Real R>
R Kernel::operator()(Input<R> a, Input<R> b) const {
  std::array<R, padded<R>(1)> value{};
  value[0] = radial() ? simd::squared_distance<R>(a, b) : simd::dot<R>(a, b);
  simd::apply_profile<R>(shape(), {value.data(), 1, 1});
  return value[0];
}

template <Real R>
void Kernel::tabulate(Grid<R> table, Rows<R> rows, Rows<R> columns,
                      NearestTracker<R> nearest) const {
  const bool tracking = nearest.distance != nullptr;
  if (!tracking && profile == Profile::gaussian)
    return simd::gaussians<R>(table, rows, columns, shape().scale);
  if (tracking || radial()) simd::squared_distances<R>(table, rows, columns);
  if (tracking) simd::track_nearest<R>(table, nearest.first, nearest.distance, nearest.centre);
  if (!radial()) simd::multiply<R>(table, rows, columns);
  simd::apply_profile<R>(shape(), table);
}

template <Real R>
void Kernel::add_sums(Grid<R> sums, Rows<R> rows, Rows<R> weights, Rows<R> columns,
                      NearestTracker<R> nearest) const {
  alignas(kAlignment) std::array<R, kTableRows * kTableColumns> cells;
  for (Index first = 0; first < rows.count; first += kTableRows, nearest.first += kTableRows) {
    const Grid<R> table{cells.data(), std::min(kTableRows, rows.count - first), columns.dim,
                        padded<R>(columns.dim)};
    tabulate<R>(table, rows.rows(first, table.count), columns, nearest);
    simd::add_transposed_product<R>(sums, weights.rows(first, table.count), table);
  }
}

template <Real R>
double median_distance(Rows<R> x) {
  constexpr Index kPairs = 1000;
  Random random(1);
  std::vector<double> distances;
  for (Index pair = 0; pair < kPairs && x.count > 1; ++pair) {
    const Input<R> first = x[random.below(x.count)];
    const double distance = simd::squared_distance<R>(first, x[random.below(x.count)]);
    if (distance > 0) distances.push_back(distance);
  }
  return distances.empty() ? 1 : std::sqrt(upper_median(distances));
}

KADAPT_INSTANTIATE_REAL(median_distance);
template float Kernel::operator()(Input<float>, Input<float>) const;
template double Kernel::operator()(Input<double>, Input<double>) const;
template void Kernel::tabulate(Grid<float>, Rows<float>, Rows<float>, NearestTracker<float>) const;
template void Kernel::tabulate(Grid<double>, Rows<double>, Rows<double>,
                               NearestTracker<double>) const;
template void Kernel::add_sums(Grid<float>, Rows<float>, Rows<float>, Rows<float>,
                               NearestTracker<float>) const;
template void Kernel::add_sums(Grid<double>, Rows<double>, Rows<double>, Rows<double>,
                               NearestTracker<double>) const;

}  // namespace kadapt
