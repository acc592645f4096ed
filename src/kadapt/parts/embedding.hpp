#pragma once

#include "kadapt/core/archive.hpp"
#include "kadapt/parts/lags.hpp"

namespace kadapt {

/// Some lags of one of several signals.
struct Taps {
  Index signal;
  Lags lags;
};

/// Delay lines that turn signals into rows of lagged values, with zeros before the start.
template <Scalar T>
class Embedding {
 public:
  /// A row is the values of each of `taps` in turn.
  Embedding(Index signals, const std::vector<Taps>& taps);

  Index dim() const { return dim_; }
  /// The longest lag.
  Index depth() const;
  /// Whether a row is consecutive samples of one signal.
  bool is_one_window() const { return runs_.size() == 1; }
  /// How many samples `push` takes at once.
  Index block_rows() const { return block_rows_; }

  /// Takes the next samples: the signals are the columns of `inputs`, then `targets` unless it is
  /// empty. The returned rows last until the next call; one window is not copied at all.
  Rows<T> push(Rows<T> inputs, Input<T> targets = {});
  /// The latest sample of a signal, which can still be corrected.
  T& newest(Index signal) { return lines_[signal].values[lines_[signal].head]; }
  void clear();

  void state(Archive& archive);

 private:
  /// Newest first: `values[head + lag]`. The head moves down, and the history is carried back up
  /// when it reaches the bottom.
  struct Line {
    Vector<T> values;
    Index depth = 0;
    Index head = 0;
  };
  struct Run {
    Index signal;
    Index lag;
    Index length;
  };

  void shift_in(Line& line, const T* samples, Index stride, Index count);

  std::vector<Line> lines_;
  std::vector<Run> runs_;
  Index dim_ = 0;
  Index block_rows_ = 0;
  Matrix<T> rows_;
};

}  // namespace kadapt
