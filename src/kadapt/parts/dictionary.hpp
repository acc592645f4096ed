#pragma once

#include "kadapt/core/archive.hpp"
#include "kadapt/parts/kernel.hpp"

namespace kadapt {

struct Nearest {
  /// -1 in an empty dictionary.
  Index centre = -1;
  double squared_distance = kInfinity;

  bool within(double radius) const { return squared_distance <= radius * radius; }
};

/// Centres and their kernel. They are kept twice: by row, to meet a block of inputs, and by
/// coordinate, so that one input meets a vector of centres.
template <Real R>
class Dictionary {
 public:
  Dictionary(Index dim, const Kernel& kernel) : kernel_(kernel), columns_(dim, 0) {}

  const Kernel& kernel() const { return kernel_; }
  Index size() const { return columns_.dim(); }
  Index dim() const { return columns_.count(); }
  Rows<R> rows() const { return {rows_.data(), size(), dim()}; }
  Input<R> operator[](Index i) const { return rows()[i]; }

  void append(Input<R> x);
  void replace(Index i, Input<R> x);
  /// Appends if `i` is the size, and otherwise replaces.
  void put(Index i, Input<R> x) { i == size() ? append(x) : replace(i, x); }
  /// Keeps the order of the rest.
  void erase(Index i);

  /// k ← κ(cᵢ, x) for every centre.
  void similarities(Input<R> x, Vector<R>& k) const;
  /// The same, and the nearest centre.
  Nearest probe(Input<R> x, Vector<R>& k) const;
  void squared_distances(Input<R> x, Vector<R>& distances) const;

  /// The nearest other centre. `distances` is scratch.
  Nearest neighbour_of(Index i, Vector<R>& distances) const;

  void state(Archive& archive, Index most);

 private:
  Kernel kernel_;
  Vector<R> rows_;
  Matrix<R> columns_;
};

}  // namespace kadapt
