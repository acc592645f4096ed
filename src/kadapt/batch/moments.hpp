#pragma once

#include "kadapt/batch/estimator.hpp"

namespace kadapt {

/// All that least squares needs to know of some rows: their number, means and scatter. The moments
/// of shards merge into those of the whole.
class Moments {
 public:
  explicit Moments(Index inputs);
  static Moments load(Archive& archive);

  Index inputs() const { return std::ssize(mean_) - 1; }
  Index count() const { return count_; }

  void add(Rows<double> x, Input<double> y);
  void merge(const Moments& other);

  /// A few rows, the target last, that have these moments when they share the weight of all.
  Matrix<double> equivalent_rows() const;

  void save(Archive& archive) const;

 private:
  /// Takes in `count` rows whose scatter about their own `mean` has already been added.
  void move_mean(Index count, Input<double> mean);
  void state(Archive& archive);

  Index count_ = 0;
  Vector<double> mean_;
  /// Its upper triangle.
  Matrix<double> scatter_;
};

}  // namespace kadapt
