#include "kadapt/parts/basis.hpp"

#include "kadapt/simd/matrices.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt {

template <Real R>
void Basis<R>::project(Input<R> x, Vector<R>& z) const {
  centres_.similarities(x, z);
  factor_.solve_lower(z);
}

template <Real R>
void Basis<R>::project(Rows<R> x, Block& block) const {
  block.z_.resize(x.count, block.z_.dim());
  block.points_.resize(x.dim, x.count);
  block.nearest_.resize(2, x.count);
  simd::transpose<R>(block.points_.grid(), x);
  for (Index i = 0; i < x.count; ++i) std::ranges::fill(block.z_[i].subspan(size()), R{});

  if (x.count <= 2) {
    for (Index i = 0; i < x.count; ++i) {
      const Nearest nearest = centres_.probe(x[i], block.table_);
      factor_.solve_lower(block.table_);
      std::ranges::copy(block.table_, block.z_[i].begin());
      block.nearest_[0][i] = R(nearest.squared_distance);
      block.nearest_[1][i] = R(nearest.centre);
    }
    return;
  }

  // A strip of inputs lies across the vector lanes, so the solve is plain substitution.
  std::ranges::fill(block.nearest_[0], std::numeric_limits<R>::infinity());
  std::ranges::fill(block.nearest_[1], R(-1));
  const Index strip = simd::strip_width<R>();
  block.table_.resize(size() * strip);
  for (Index first = 0; first < x.count; first += strip) {
    const Grid<R> table{block.table_.data(), size(), std::min(strip, x.count - first), strip};
    kernel().template tabulate<R>(table, centres_.rows(),
                                  block.points_.grid().columns(first, table.dim),
                                  {&block.nearest_[0][first], &block.nearest_[1][first]});
    factor_.solve_columns(table);
    simd::transpose<R>(block.z_.grid().rows(first, table.dim), table);
  }
}

template <Real R>
void Basis<R>::append(Input<R> x, Input<R> z, R squared_pivot) {
  if (!inverse_diagonal_.empty()) {
    column_.assign(z.begin(), z.begin() + size());
    factor_.solve_upper(column_);
    for (Index i = 0; i < size(); ++i) inverse_diagonal_[i] += squared(column_[i]) / squared_pivot;
    inverse_diagonal_.push_back(1 / squared_pivot);
  }
  factor_.append(z, std::sqrt(squared_pivot));
  centres_.append(x);
}

template <Real R>
void Basis<R>::extend(Block& block, Index first, Input<R> z) const {
  const Index last = size() - 1;
  const Index count = block.z_.count();
  block.table_.resize(padded<R>(count));
  const Grid<R> k{block.table_.data(), 1, count};
  kernel().template tabulate<R>(k, as_row(centres_[last]), block.points_.grid(),
                                {block.nearest_[0].data(), block.nearest_[1].data(), last});
  const R reciprocal = 1 / factor_(last, last);
  for (Index i = first; i < count; ++i) {
    block.z_[i][last] = (k[0][i] - simd::dot<R>(z.first(last), block.z_[i])) * reciprocal;
  }
}

template <Real R>
Input<Rotation<R>> Basis<R>::remove(Index i) {
  const bool tracking = !inverse_diagonal_.empty();
  if (tracking) inverse_column(i, column_);
  centres_.erase(i);
  const Input<Rotation<R>> rotations = factor_.remove(i);
  if (!tracking) return rotations;

  // Subtraction loses digits: recompute an entry that lost many, and every entry in its turn.
  const R reciprocal = 1 / column_[i];
  const Index turn = removals_++ % std::max<Index>(size(), 1);
  for (Index j = 0; j < size(); ++j) {
    const Index old = j < i ? j : j + 1;
    const R before = inverse_diagonal_[old];
    const R after = before - squared(column_[old]) * reciprocal;
    inverse_diagonal_[j] =
        j != turn && after > before * R(1e-2) ? after : exact_inverse_diagonal(j);
  }
  inverse_diagonal_.pop_back();
  return rotations;
}

template <Real R>
Input<R> Basis<R>::inverse_diagonal() {
  for (Index i = std::ssize(inverse_diagonal_); i < size(); ++i) {
    inverse_diagonal_.push_back(exact_inverse_diagonal(i));
  }
  return inverse_diagonal_;
}

template <Real R>
void Basis<R>::inverse_column(Index i, Vector<R>& column) const {
  column.assign(size(), R{});
  column[i] = 1;
  factor_.solve(column);
}

template <Real R>
R Basis<R>::exact_inverse_diagonal(Index i) {
  unit_.assign(size(), R{});
  unit_[i] = 1;
  factor_.solve_lower(unit_);
  return simd::energy<R>(unit_);
}

template <Real R>
void Basis<R>::state(Archive& archive, Index most) {
  centres_.state(archive, most);
  factor_.state(archive, size());
  archive.growing("inverse diagonal", inverse_diagonal_, size());
  Archive::require(inverse_diagonal_.empty() || std::ssize(inverse_diagonal_) == size(), "factor");
  archive("removals", removals_);
}

template class Basis<float>;
template class Basis<double>;

}  // namespace kadapt
