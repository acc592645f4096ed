#pragma once

#include "kadapt/pipeline/recipe.hpp"
#include "kadapt/pipeline/samples.hpp"

namespace kadapt {

/// The delay lines of a recipe, kept in time across missing values. A missing input holds its last
/// value, and the rows that see it among their lags are marked.
template <Scalar T>
class Feed {
 public:
  /// Rows with at least this many lags would hardly ever be free of a gap, so they ignore gaps.
  static constexpr Index kLongWindow = 256;

  /// For a completed recipe. A row is its lags, then its kernel lags if it has any.
  Feed(const Recipe& recipe, Index inputs);

  /// Consecutive rows that are all in the same condition.
  struct Stretch {
    Rows<T> rows;
    /// The stretch is one row, and this part of it is missing.
    bool input_missing = false;
    bool target_missing = false;
    /// Some lag is a filled-in value, or a zero from before the start.
    bool filled = false;
    bool padded = false;

    bool whole() const { return !input_missing && !target_missing && !filled; }
  };

  /// Takes the leading samples. Their targets may be absent, which counts as missing only if the
  /// rows include past targets.
  Stretch push(Rows<T> inputs, Input<T> targets);
  /// Replaces the latest target, and no longer counts it as missing.
  void assume_target(T value);
  /// A better filling for the latest target than its last value.
  void fill_target(T value) { lines_.newest(inputs_) = value; }

  const Embedding<T>& lines() const { return lines_; }
  bool has_target_lags() const { return has_target_lags_; }
  /// Back to zeros before the start.
  void restart();
  void state(Archive& archive);

 private:
  Index clean_rows(Rows<T> inputs, Input<T> targets) const;

  Index inputs_;
  bool has_target_lags_;
  Embedding<T> lines_;
  Index depth_;
  Index padded_rows_;
  Index filled_rows_ = 0;
  // Scratch
  Index filled_before_target_ = 0;
  Vector<T> held_;
};

}  // namespace kadapt
