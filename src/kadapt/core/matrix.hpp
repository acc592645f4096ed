#pragma once

#include <algorithm>
#include <new>
#include <vector>

#include "kadapt/core/types.hpp"

namespace kadapt {

/// A cache line, and the widest vector register.
inline constexpr Index kAlignment = 64;

/// `n` rounded up to whole vectors of any instruction set.
template <class T>
constexpr Index padded(Index n) {
  return round_up(n, kAlignment / Index(sizeof(T)));
}

/// Aligned memory. A large block asks for huge pages, which spares most of its page faults.
void* allocate_aligned(std::size_t bytes);

template <class T>
struct AlignedAllocator {
  using value_type = T;

  AlignedAllocator() = default;
  template <class U>
  explicit AlignedAllocator(const AlignedAllocator<U>& /*other*/) {}

  T* allocate(std::size_t n) { return static_cast<T*>(allocate_aligned(n * sizeof(T))); }
  void deallocate(T* block, std::size_t /*n*/) {
    ::operator delete (block, std::align_val_t{kAlignment});
  }
  bool operator==(const AlignedAllocator&) const = default;
};

template <class T>
using Vector = std::vector<T, AlignedAllocator<T>>;

/// Owns rows that are aligned and padded to whole vectors, as the matrix primitives need.
template <class T>
class Matrix {
 public:
  Matrix() = default;
  Matrix(Index count, Index dim) { resize(count, dim); }
  explicit Matrix(Rows<T> rows) : Matrix(rows.count, rows.dim) {
    for (Index i = 0; i < count_; ++i) std::copy_n(rows[i].data(), dim_, (*this)[i].data());
  }

  Index count() const { return count_; }
  Index dim() const { return dim_; }

  Grid<T> grid() { return {values_.data(), count_, dim_, stride_}; }
  Rows<T> grid() const { return {values_.data(), count_, dim_, stride_}; }
  Output<T> operator[](Index row) { return grid()[row]; }
  Input<T> operator[](Index row) const { return grid()[row]; }

  /// Keeps the values that remain. Growth is amortised, and shrinking frees nothing, so a cell
  /// that comes back holds its old value; a new one holds 0.
  void resize(Index count, Index dim) {
    if (dim > stride_) widen(std::max(dim, stride_ + stride_ / 2));
    if (count * stride_ > std::ssize(values_)) values_.resize(count * stride_);
    count_ = count;
    dim_ = dim;
  }

  void reserve(Index count) { values_.reserve(count * stride_); }

  void append(Input<T> row) {
    resize(count_ + 1, dim_);
    std::copy(row.begin(), row.end(), (*this)[count_ - 1].begin());
  }

  void fill(T value) { std::fill_n(values_.begin(), count_ * stride_, value); }

 private:
  void widen(Index dim) {
    Index stride = padded<T>(dim);
    // Rows a multiple of 512 bytes apart would crowd into a few sets of the cache.
    if (stride * sizeof(T) % 512 == 0) stride += padded<T>(1);
    Vector<T> wider(count_ * stride);
    for (Index i = 0; i < count_; ++i) std::copy_n((*this)[i].data(), dim_, &wider[i * stride]);
    values_ = std::move(wider);
    stride_ = stride;
  }

  Vector<T> values_;
  Index count_ = 0;
  Index dim_ = 0;
  Index stride_ = 0;
};

}  // namespace kadapt
