#pragma once

#include "kadapt/pipeline/baseline.hpp"
#include "kadapt/pipeline/feed.hpp"

namespace kadapt {

/// A named filter with the lags and scaling of a recipe, and a linear baseline beside it.
template <Scalar T>
class Pipeline {
 public:
  Pipeline(const Recipe& recipe, Index inputs, bool with_baseline = true);
  /// A bare filter, which takes the rows as they are.
  explicit Pipeline(Filter<T> filter);
  /// Reads what `save` wrote.
  static Pipeline load(Archive& archive, Index inputs);

  /// Predicts each row, then learns it. A row with a missing value is not learned, nor are those
  /// that have one among their lags; with scaling, nor are those padded with zeros.
  void run(const Samples<T>& samples);
  /// The same without the answers; see `Filter::absorb`.
  void absorb(Rows<T> inputs, Input<T> targets);
  void settle() { filter_.settle(); }

  /// Answers for rows that `feed()` produced.
  void predict(Rows<T> rows, Output<T> prediction, Output<double> variance = {}) const;
  void predict_linear(Rows<T> rows, Output<T> prediction) const;

  const Recipe& recipe() const { return recipe_; }
  const Filter<T>& filter() const { return filter_; }
  const Feed<T>& feed() const { return feed_; }
  bool has_baseline() const { return baseline_.has_value(); }

  /// See `Filter::compressed`.
  Compressed<Pipeline> compressed(const CompressionOptions& options) const;

  void save(Archive& archive) const;

 private:
  Pipeline(Recipe recipe, Index inputs, std::optional<Filter<T>> filter, bool with_baseline);

  Rows<T> filter_columns(Rows<T> rows) const;
  Rows<T> linear_columns(Rows<T> rows) const { return rows.columns(0, linear_dim_); }
  bool learnable(const typename Feed<T>::Stretch& stretch) const;
  void pass(const typename Feed<T>::Stretch& stretch, const Samples<T>& samples);
  void state(Archive& archive);

  Recipe recipe_;
  Index linear_dim_;
  Feed<T> feed_;
  Filter<T> filter_;
  std::optional<Baseline<T>> baseline_;
  /// Until a row has been learned, the answer is a summary of the targets so far.
  bool started_ = false;
  T opening_guess_{};
  Index opening_rows_ = 0;
  Vector<T> unused_;
};

}  // namespace kadapt
