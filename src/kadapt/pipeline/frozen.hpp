#pragma once

#include "kadapt/pipeline/pipeline.hpp"

namespace kadapt {

/// Which past targets a frozen model is shown.
struct Outlook {
  /// Only those at least this many rows old; its own predictions stand for the newer ones.
  Index horizon = 1;
  /// Only those of the first `given` rows.
  bool free_run = false;
  Index given = 0;
  /// The rows start from zeros, instead of following those that were learned.
  bool restart = false;
};

/// Applies a pipeline to more rows without learning from them. The pipeline must outlive it.
template <Scalar T>
class Frozen {
 public:
  static constexpr Index kLongestHorizon = 10'000;

  Frozen(const Pipeline<T>& pipeline, const Outlook& outlook);

  /// Targets may be absent if the outlook needs none. Throws RowError if a free run diverges.
  void run(const Samples<T>& samples);
  /// The next `count` values of a series that has no inputs.
  std::vector<T> forecast(Index count) const;

 private:
  /// The model, or its baseline: each feeds back its own predictions.
  struct Track {
    bool linear;
    Feed<T> feed;
    /// Row h − 1 holds the h-step predictions of the latest rows.
    Matrix<T> steps{};
    Index rows = 0;
  };

  void run(Track& track, const Samples<T>& samples) const;
  void answer(const Track& track, Rows<T> rows, const Samples<T>& samples) const;
  void look_further(Track& track, Rows<T> rows, const Samples<T>& samples) const;

  const Pipeline<T>& pipeline_;
  Outlook outlook_;
  /// For each column of a row: its lag if it is a past target, otherwise 0.
  Lags target_lag_;
  Index depth_ = 0;
  Track model_;
  Track baseline_;
};

}  // namespace kadapt
