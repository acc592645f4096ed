#pragma once

#include "kadapt/core/archive.hpp"

namespace kadapt::search {

/// The latest rows of a stream, each with the squared error of its prediction. Rows are numbered
/// from the start of the stream.
class History {
 public:
  /// Keeps at least `rows` rows of `dim` real values.
  History(Index dim, Index rows);

  Index begin() const { return begin_; }
  Index end() const { return begin_ + std::ssize(errors_); }
  Rows<double> rows(Index from) const {
    return {values_.data() + (from - begin_) * dim_, end() - from, dim_};
  }

  /// Returns the place for the row's values.
  Output<double> append(double error);
  /// The mean error from a row on, over those that have one.
  double mean_error(Index from) const;

  void state(Archive& archive);

 private:
  Index dim_;
  Index capacity_;
  Index begin_ = 0;
  Vector<double> values_;
  Vector<double> errors_;
};

/// The range in which each value of a row is believable: a few times as wide as that of all but
/// the most extreme values seen.
class Gate {
 public:
  explicit Gate(Index dim) : low_(dim, -kInfinity), high_(dim, kInfinity) {}

  void fit(Rows<double> rows);
  void open() { *this = Gate(std::ssize(low_)); }
  /// A missing value is not an outlier.
  bool rejects(Index column, double value) const {
    return (value < low_[column] || value > high_[column]) && std::isfinite(value);
  }

  void state(Archive& archive);

 private:
  Vector<double> low_;
  Vector<double> high_;
};

}  // namespace kadapt::search
