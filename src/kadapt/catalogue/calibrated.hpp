#pragma once

#include "kadapt/catalogue/blueprint.hpp"
#include "kadapt/parts/scaler.hpp"

namespace kadapt {

/// A learner with its settings resolved and its scaling fixed.
template <Scalar T>
class Calibrated {
 public:
  Calibrated(const Blueprint& blueprint, Index dim, Scaling scaling);

  /// Starts afresh with settings and scales taken from these samples, which are not learned.
  void calibrate(const Blueprint& blueprint, Rows<T> x, Input<T> y);

  const Settings& settings() const { return settings_; }
  Scaler<T>& scaler() { return scaler_; }
  const Scaler<T>& scaler() const { return scaler_; }
  Learner<T>& learner() { return *learner_; }
  const Learner<T>& learner() const { return *learner_; }

  T update(Input<T> x, T y);
  void run(const Batch<T>& batch);
  void predict(const Batch<T>& batch) const;
  void state(Archive& archive, const Blueprint& blueprint);

 private:
  Scaler<T> scaler_;
  Settings settings_;
  std::unique_ptr<Learner<T>> learner_;
  // Scratch
  Matrix<T> inputs_;
  Vector<T> targets_;
};

}  // namespace kadapt
