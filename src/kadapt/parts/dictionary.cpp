#include "kadapt/parts/dictionary.hpp"

#include "kadapt/simd/matrices.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt {
namespace {

/// Lets `fill` write whole vectors into `values`, and leaves it `size` long.
template <Real R, class Fill>
void fill_padded(Vector<R>& values, Index size, const Fill& fill) {
  values.resize(padded<R>(size));
  fill(Grid<R>{values.data(), 1, size});
  values.resize(size);
}

}  // namespace

template <Real R>
void Dictionary<R>::append(Input<R> x) {
  columns_.resize(dim(), size() + 1);
  rows_.resize(size() * dim());
  replace(size() - 1, x);
}

template <Real R>
void Dictionary<R>::replace(Index i, Input<R> x) {
  for (Index j = 0; j < dim(); ++j) rows_[i * dim() + j] = columns_[j][i] = x[j];
}

template <Real R>
void Dictionary<R>::erase(Index i) {
  rows_.erase(rows_.begin() + i * dim(), rows_.begin() + (i + 1) * dim());
  for (Index j = 0; j < dim(); ++j) std::shift_left(columns_[j].begin() + i, columns_[j].end(), 1);
  columns_.resize(dim(), size() - 1);
}

template <Real R>
void Dictionary<R>::similarities(Input<R> x, Vector<R>& k) const {
  fill_padded(k, size(),
              [&](Grid<R> row) { kernel_.tabulate<R>(row, as_row(x), columns_.grid()); });
}

template <Real R>
Nearest Dictionary<R>::probe(Input<R> x, Vector<R>& k) const {
  Nearest nearest;
  fill_padded(k, size(), [&](Grid<R> row) {
    simd::squared_distances<R>(row, as_row(x), columns_.grid());
    nearest.centre = simd::argmin<R>(row[0]);
    if (nearest.centre >= 0) nearest.squared_distance = row[0][nearest.centre];
    if (!kernel_.radial()) simd::multiply<R>(row, as_row(x), columns_.grid());
    simd::apply_profile<R>(kernel_.shape(), row);
  });
  return nearest;
}

template <Real R>
void Dictionary<R>::squared_distances(Input<R> x, Vector<R>& distances) const {
  fill_padded(distances, size(),
              [&](Grid<R> row) { simd::squared_distances<R>(row, as_row(x), columns_.grid()); });
}

template <Real R>
Nearest Dictionary<R>::neighbour_of(Index i, Vector<R>& distances) const {
  squared_distances((*this)[i], distances);
  distances[i] = std::numeric_limits<R>::infinity();
  const Index nearest = simd::argmin<R>(distances);
  return nearest == i ? Nearest() : Nearest{nearest, distances[nearest]};
}

template <Real R>
void Dictionary<R>::state(Archive& archive, Index most) {
  const Index count = archive.size("centres", size(), most, dim() * Index(sizeof(R)));
  rows_.resize(count * dim());
  archive("centres", rows_);
  if (!archive.loading()) return;
  columns_.resize(dim(), count);
  simd::transpose<R>(columns_.grid(), rows());
}

template class Dictionary<float>;
template class Dictionary<double>;

}  // namespace kadapt
