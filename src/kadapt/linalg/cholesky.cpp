#include "kadapt/linalg/cholesky.hpp"

#include "kadapt/core/interrupt.hpp"
#include "kadapt/simd/matrices.hpp"

namespace kadapt {
namespace {

using simd::kPanel;
using simd::triangle_offset;

template <Real R, class Solve>
void solve_by_parts(Vector<std::complex<R>>& x, const Solve& solve) {
  thread_local Vector<R> part;
  part.resize(x.size());
  const Output<R> both = as_real(Output<std::complex<R>>(x));
  for (const std::size_t offset : {0, 1}) {
    for (std::size_t i = 0; i < x.size(); ++i) part[i] = both[2 * i + offset];
    solve(part);
    for (std::size_t i = 0; i < x.size(); ++i) both[2 * i + offset] = part[i];
  }
}

}  // namespace

// A strip of rows at a time: solve for the part left of the diagonal, then factor what remains of
// the corner.
template <Real R>
void Cholesky<R>::factor(Rows<R> a, R ridge, R tolerance) {
  const Index strip = simd::strip_width<R>();
  values_.assign(simd::triangle_storage(a.count), R{});
  floors_.resize(strip);
  for (size_ = 0; size_ < a.count;) {
    const Index top = size_;
    if (top > 1000) stop_if_interrupted();
    const Index count = std::min(strip, a.count - top);
    corner_.resize(count, count);
    for (Index i = 0; i < count; ++i) {
      std::copy_n(&a[top + i][top], count, corner_[i].data());
      floors_[i] = tolerance * (corner_[i][i] += ridge);
    }
    border_.resize(top * strip);
    const Grid<R> border{border_.data(), top, count, strip};
    if (top > 0) {
      for (Index j = 0; j < top; ++j) {
        std::fill(std::copy_n(&a[j][top], count, border[j].data()), border[j].data() + strip, R{});
      }
      solve_columns(border);
      simd::downdate_symmetric<R>(corner_.grid(), border, 1);
    }
    const Index done = simd::factor_corner<R>(corner_.grid(), floors_.data());
    for (Index i = 0; i < done; ++i) {
      R* row = &values_[triangle_offset(top + i, 0)];
      for (Index j = 0; j < top; ++j) row[j * kPanel] = border[j][i];
      for (Index j = 0; j <= i; ++j) row[(top + j) * kPanel] = corner_[j][i];
    }
    size_ += done;
    if (done < count) break;
  }
  values_.resize(simd::triangle_storage(size_));
}

template <Real R>
void Cholesky<R>::append(Input<R> z, R pivot) {
  const Index last = size_;
  grow_to(last + 1);
  R* row = &values_[triangle_offset(last, 0)];
  for (Index j = 0; j < last; ++j) row[j * kPanel] = z[j];
  row[last * kPanel] = 1 / pivot;
}

template <Real R>
Input<Rotation<R>> Cholesky<R>::remove(Index row) {
  rotations_.reserve(size_);
  rotations_.resize(size_ - 1 - row);
  if (rotations_.empty()) {
    truncate(row);
  } else {
    simd::remove_row<R>(values_.data(), size_, row, rotations_.data());
    grow_to(size_ - 1);
  }
  return rotations_;
}

template <Real R>
void Cholesky<R>::scale(R factor) {
  for (R& value : values_) value *= factor;
  for (Index i = 0; i < size_; ++i) values_[triangle_offset(i, i)] /= factor * factor;
}

template <Real R>
void Cholesky<R>::truncate(Index size) {
  for (Index i = size; i < std::min(size_, round_up(size, kPanel)); ++i) {
    for (Index j = 0; j <= i; ++j) values_[triangle_offset(i, j)] = 0;
  }
  grow_to(size);
}

template <Real R>
void Cholesky<R>::solve_lower(Vector<R>& x) const {
  x.resize(round_up(size_, kPanel));
  simd::solve_lower<R>(values_.data(), size_, x.data());
  x.resize(size_);
}

template <Real R>
void Cholesky<R>::solve_upper(Vector<R>& x) const {
  x.resize(round_up(size_, kPanel));
  simd::solve_upper<R>(values_.data(), size_, x.data());
  x.resize(size_);
}

template <Real R>
void Cholesky<R>::solve_lower(Vector<std::complex<R>>& x) const {
  solve_by_parts(x, [this](Vector<R>& part) { solve_lower(part); });
}

template <Real R>
void Cholesky<R>::solve_upper(Vector<std::complex<R>>& x) const {
  solve_by_parts(x, [this](Vector<R>& part) { solve_upper(part); });
}

// Saved row by row, so that the file does not depend on the layout in memory.
template <Real R>
void Cholesky<R>::state(Archive& archive, Index size) {
  const Index entries = size * (size + 1) / 2;
  Vector<R> rows;
  for (Index i = 0; i < size && !archive.loading(); ++i) {
    for (Index j = 0; j <= i; ++j) rows.push_back(values_[triangle_offset(i, j)]);
  }
  archive.growing("factor", rows, entries);
  if (!archive.loading()) return;
  Archive::require(std::ssize(rows) == entries, "factor");
  values_.clear();
  grow_to(size);
  for (Index i = 0, at = 0; i < size; ++i) {
    for (Index j = 0; j <= i; ++j) values_[triangle_offset(i, j)] = rows[at++];
  }
}

template <Real R>
void Cholesky<R>::grow_to(Index size) {
  size_ = size;
  values_.resize(simd::triangle_storage(size));
}

template class Cholesky<float>;
template class Cholesky<double>;

}  // namespace kadapt
