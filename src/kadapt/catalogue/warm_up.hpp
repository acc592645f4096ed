#pragma once

#include "kadapt/catalogue/calibrated.hpp"

namespace kadapt {

/// Gives a learner the defaults that follow the data, without looking ahead.
///
/// The first rows are kept. Each time their number doubles, a new learner is calibrated on them and
/// learns them again; after the last time they are let go. A stand-in answers until the first, and
/// whenever a learner calibrated on so few rows goes astray. Silence is not kept, and if the rows
/// turn out to have been faint hiss, the warm-up starts over. A learner that needs nothing from the
/// data starts at once.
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
  /// Ends it with another's scaling instead, and returns the learner, which is untrained.
  Learner<T>& settle_with(const Scaler<T>& scaler);
  void set_weights(Input<T> weights);

  void state(Archive& archive);

 private:
  /// Takes the leading rows up to the next event, and returns how many.
  Index advance(const Batch<T>& batch, bool answering);
  /// Keeps leading rows until there are `until`, and returns how many it looked at.
  Index gather(Rows<T> x, Input<T> y, Index until);
  void answer(const Batch<T>& batch);
  /// How many leading rows come before one that makes all so far look like hiss.
  Index rows_before_onset(Rows<T> x) const;
  Index next_stage() const;
  void recalibrate();
  void start_over();
  void let_go();

  Blueprint blueprint_;
  Calibrated<T> current_;
  Index last_stage_;
  bool settled_;
  /// The largest input when last calibrated, while those rows may have been hiss; otherwise 0.
  double hiss_level_ = 0;

  std::unique_ptr<Learner<T>> stand_in_;
  bool standing_in_ = false;
  /// The stand-in's recent squared error; infinite if it is not to take over.
  double stand_in_error_ = 0;
  Matrix<T> inputs_;
  Vector<T> targets_;
  Index quiet_rows_ = 0;
  bool target_moved_ = false;
  Vector<T> scratch_;
};

}  // namespace kadapt
