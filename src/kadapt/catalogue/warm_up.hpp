#pragma once

#include "kadapt/catalogue/calibrated.hpp"

namespace kadapt {

/// Gives a learner the defaults that follow the data, without looking ahead.
///
/// The first rows are kept. Each time their number doubles, a new learner is calibrated on them and
/// learns them again; after the last time they are let go. Until the first, a stand-in answers.
/// Silence is not kept and does not count. A learner that needs nothing from the data starts at
/// once.
template <Scalar T>
class WarmUp {
 public:
  WarmUp(Blueprint blueprint, Index dim, Scaling scaling);

  const Blueprint& blueprint() const { return blueprint_; }
  bool settled() const { return settled_; }
  const Calibrated<T>& current() const { return current_; }

  T update(Input<T> x, T y);
  void run(const Batch<T>& batch);
  void predict(const Batch<T>& batch) const;

  /// Learns rows whose predictions nobody needs, which spares the intermediate learners.
  void absorb(Rows<T> x, Input<T> y);
  /// Ends the warm-up with the rows that it has.
  void settle();
  void set_weights(Input<T> weights);

  void state(Archive& archive);

 private:
  /// Keeps the leading rows up to the next calibration, and returns how many it looked at.
  Index gather(Rows<T> x, Input<T> y, Index until);
  Index next_stage() const;
  void recalibrate();

  Blueprint blueprint_;
  Calibrated<T> current_;
  bool settled_;
  std::unique_ptr<Learner<T>> stand_in_;
  Matrix<T> inputs_;
  Vector<T> targets_;
  Index last_stage_;
  Index quiet_rows_ = 0;
  bool target_moved_ = false;
};

}  // namespace kadapt
