#pragma once

#include "kadapt/parts/eviction.hpp"
#include "kadapt/parts/watchlist.hpp"

namespace kadapt {

/// values[r] = Σ weightsᵢ·κ(centresᵢ, xᵣ), across threads if there are many rows.
template <Scalar T>
void evaluate_expansion(const Dictionary<RealOf<T>>& centres, Input<T> weights, Rows<T> x,
                        Output<T> values);

/// The function f(x) = Σ αᵢ κ(cᵢ, x), with at most `budget` centres.
///
/// A rule calls `next(x)` once for each sample and then changes f as it likes. If the rows were
/// announced by `look_ahead`, their values were computed together and each change corrects them.
template <Scalar T>
class Expansion {
  using R = RealOf<T>;

 public:
  /// f is also kept up to date at the last `memory` inputs.
  Expansion(Index dim, const Kernel& kernel, Index budget, Index memory = 0);

  Index size() const { return centres_.size(); }
  bool full() const { return size() >= budget_; }
  const Dictionary<R>& centres() const { return centres_; }
  const Kernel& kernel() const { return centres_.kernel(); }
  Input<T> weights() const { return weights_; }

  void evaluate(Rows<T> x, Output<T> values) const {
    evaluate_expansion<T>(centres_, weights_, x, values);
  }

  /// Announces the next rows, at most `kLookAhead`.
  void look_ahead(Rows<T> x);
  /// Moves on to the sample x, and returns f(x).
  T next(Input<T> x);
  /// The centre nearest to the current sample, before any change to the centres.
  Nearest nearest();
  /// Its similarity to the sample, from 0 to 1.
  double nearest_similarity();
  /// f, as it is now, at the input `age` samples before the current one.
  T recent(Index age) const { return recent_.value((seen_ - 1 - age) % memory_); }

  /// Adds `weight` at the current sample, and returns the centre that took it: the nearest if that
  /// is within `radius`, otherwise a new one. At the budget, the nearest also takes it if it is
  /// nearly as good; if not, a centre of little weight and not among `keep` makes room.
  Index place(T weight, double radius = -1, Input<Index> keep = {});

  /// The same, but always as a new centre.
  Index admit(T weight, Input<Index> keep = {});

  /// Makes the current sample a centre, at the end or in place of centre `i`.
  Index append(T weight);
  void replace(Index i, T weight);
  void put(Index i, T weight) { i == size() ? void(append(weight)) : replace(i, weight); }
  void add(Index i, T weight);
  void scale(R factor);

  /// For rules that move many weights at once. They look neither ahead nor back, and so can have
  /// the current sample's kernel values, and the weights themselves.
  Input<R> similarities() const { return similarities_; }
  /// The largest κ(cᵢ, x)/√(κ(cᵢ, cᵢ)·κ(x, x)); 0 if there are no centres.
  double coherence() const;
  Output<T> free_weights() { return weights_; }
  /// The centre of least |αᵢ|.
  Index lightest();
  /// Keeps the order of the rest.
  void erase(Index i);

  void set_weights(Input<T> weights);
  void state(Archive& archive);

 private:
  void tell_watchers(Index i, T weight, bool is_new);
  Index make_room(Input<Index> keep);

  Dictionary<R> centres_;
  Vector<T> weights_;
  Index budget_;
  Index memory_;
  Index seen_ = 0;
  Eviction eviction_;
  Watchlist<T> recent_;
  // Scratch
  Watchlist<T> ahead_;
  Input<R> sample_;
  Nearest nearest_;
  bool wants_nearest_ = false;
  Vector<R> similarities_;
  Vector<R> distances_;
};

}  // namespace kadapt
