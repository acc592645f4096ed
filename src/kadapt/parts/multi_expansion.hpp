#pragma once

#include <vector>

#include "kadapt/parts/eviction.hpp"

namespace kadapt {

/// Gaussian expansions of several widths over the same centres: fₚ(x) = Σᵢ Aₚᵢ·Mₚᵢ(x).
template <Scalar T>
class MultiExpansion {
  using R = RealOf<T>;

 public:
  MultiExpansion(Index dim, std::vector<double> sigmas, Index budget);

  Index size() const { return centres_.size(); }
  Index widths() const { return std::ssize(sigmas_); }
  bool full() const { return size() >= budget_; }
  const Dictionary<R>& centres() const { return centres_; }
  /// A row for each width.
  Grid<T> weights() { return weights_.grid(); }
  Rows<T> weights() const { return weights_.grid(); }

  /// values[p] = fₚ(x)
  void evaluate(Input<T> x, Output<T> values) const;

  /// The same, and moves on to the sample x.
  void next(Input<T> x, Output<T> values);
  /// M at the current sample.
  Rows<R> similarities() const { return similarities_.grid(); }
  /// Makes the current sample a centre with no weight, and returns it. At the budget, a light
  /// centre makes room; with `merge`, the nearest serves instead if it is nearly as good.
  Index admit(bool merge);

  void state(Archive& archive);

 private:
  void tabulate(Input<T> x, Vector<R>& distances, Matrix<R>& table, Output<T> values) const;

  std::vector<double> sigmas_;
  Index budget_;
  Dictionary<R> centres_;
  Matrix<T> weights_;
  Eviction eviction_;
  // Scratch
  Input<R> sample_;
  Vector<R> distances_;
  Matrix<R> similarities_;
};

}  // namespace kadapt
