#pragma once

#include <vector>

#include "kadapt/core/about.hpp"
#include "kadapt/core/archive.hpp"
#include "kadapt/core/errors.hpp"
#include "kadapt/core/fields.hpp"
#include "kadapt/core/limits.hpp"
#include "kadapt/linalg/cholesky.hpp"

namespace kadapt {

/// Consecutive samples, and where their predictions go.
template <Scalar T>
struct Batch {
  Rows<T> x;
  /// Empty when nothing is learned.
  Input<T> y;
  Output<T> prediction;
  /// Empty unless wanted. A filter that has no predictive variance leaves it as it is.
  Output<double> variance{};

  Index size() const { return x.count; }

  /// Up to `most` samples, from `first` on.
  Batch part(Index first, Index most = Archive::kLargestCount) const {
    const Index n = std::min(most, size() - first);
    const auto cut = [&](auto all) { return all.empty() ? all : all.subspan(first, n); };
    return {x.rows(first, n), cut(y), cut(prediction), cut(variance)};
  }
  Batch with_inputs(Rows<T> rows) const { return {rows, y, prediction, variance}; }
};

/// A feature map has given up one feature for another: the weights from `first` on take the
/// `rotations`, and the last of them starts afresh.
struct Exchange {
  Index first;
  Input<Rotation<double>> rotations;

  Index fresh() const { return first + std::ssize(rotations); }
  template <Scalar T>
  void apply(Output<T> weights) const {
    rotate_pairs(weights.subspan(first), rotations);
    weights[fresh()] = T{};
  }
};

/// What every algorithm implements. It trusts its input: `Filter` checks samples first.
template <Scalar T>
class Learner {
 public:
  Learner() = default;
  Learner(const Learner&) = delete;
  Learner& operator=(const Learner&) = delete;
  virtual ~Learner() = default;

  /// Learns one sample, and returns the prediction made before.
  virtual T update(Input<T> x, T y) = 0;

  /// The same as `update` on each sample in turn, to rounding.
  virtual void run(const Batch<T>& batch) {
    for (Index i = 0; i < batch.size(); ++i) batch.prediction[i] = update(batch.x[i], batch.y[i]);
  }

  virtual void predict(const Batch<T>& batch) const = 0;

  /// The number of centres or, for a linear filter, of weights.
  virtual Index size() const = 0;
  virtual bool at_budget() const { return false; }
  virtual std::vector<T> weights() const = 0;
  /// Takes as many values as `weights` gives.
  virtual void set_weights(Input<T> weights) = 0;
  /// Complex centres come as interleaved real and imaginary parts.
  virtual Matrix<double> centres() const { return {}; }

  /// Whether the learner chooses something, such as landmarks, from the first rows of the stream.
  virtual bool wants_preview() const { return false; }
  virtual void preview(Rows<T> /*x*/) {}

  /// For a linear rule behind a feature map.
  virtual void follow(const Exchange& exchange) {
    std::vector<T> moved = weights();
    exchange.apply<T>(moved);
    set_weights(moved);
  }

  virtual void state(Archive& archive) = 0;

 protected:
  /// `update` for a learner that is written for batches.
  T run_one(Input<T> x, T y) {
    T prediction{};
    run({as_row(x), {&y, 1}, {&prediction, 1}});
    return prediction;
  }
};

/// Copies values into another precision, or real values into complex ones.
template <class To, class From>
void convert(Grid<To> to, Rows<From> from) {
  for (Index i = 0; i < from.count; ++i) {
    for (Index j = 0; j < from.dim; ++j) to[i][j] = To(from[i][j]);
  }
}

/// `rows` as values of type To, through `scratch` unless they already are.
template <class To, class From>
Rows<To> converted(Rows<From> rows, Matrix<To>& scratch) {
  if constexpr (std::same_as<To, From>) {
    return rows;
  } else {
    scratch.resize(rows.count, rows.dim);
    convert<To, From>(scratch.grid(), rows);
    return scratch.grid();
  }
}

template <class To, class From>
Matrix<To> copy_as(Rows<From> rows) {
  Matrix<To> copy(rows.count, rows.dim);
  convert<To, From>(copy.grid(), rows);
  return copy;
}

}  // namespace kadapt
