#pragma once

#include <optional>

#include "kadapt/pipeline/auto/selector.hpp"

namespace kadapt {

/// Learns a stream as a recipe says; the default recipe is `auto`.
///
///     Model<double> model({}, 1);  // one input
///     const std::vector<double> prediction = model.run(as_column(u), y);
template <Scalar T>
class Model {
 public:
  Model(const Recipe& recipe, Index inputs, bool with_baseline = true);
  explicit Model(Filter<T> filter);
  /// Reads what `save` wrote.
  static Model load(Archive& archive);

  /// Predicts each row, then learns it. Unless `skip_missing`, a value that is not finite throws
  /// RowError before anything is learned.
  void run(const Samples<T>& samples, bool skip_missing = false);
  std::vector<T> run(Rows<T> inputs, Input<T> targets);

  Index inputs() const { return inputs_; }
  const Pipeline<T>& pipeline() const { return pipeline_; }
  const Recipe& recipe() const { return selector_ ? selector_->asked() : pipeline_.recipe(); }
  bool automatic() const { return selector_.has_value(); }

  /// See `Filter::compressed`.
  Compressed<Model> compressed(const CompressionOptions& options = {}) const;

  void save(Archive& archive) const;

 private:
  Model(Index inputs, std::optional<Selector<T>> selector, Pipeline<T> pipeline);

  Index inputs_;
  std::optional<Selector<T>> selector_;
  Pipeline<T> pipeline_;
};

/// Throws UsageError for shapes that do not match, and RowError for a value that cannot be used.
template <Scalar T>
void check_stream(const Samples<T>& samples, Index inputs, bool skip_missing);

}  // namespace kadapt
