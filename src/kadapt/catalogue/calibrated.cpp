#include "kadapt/catalogue/calibrated.hpp"

#include "kadapt/catalogue/calibration.hpp"

namespace kadapt {

template <Scalar T>
Calibrated<T>::Calibrated(const Blueprint& blueprint, Index dim, Scaling scaling)
    : scaler_(dim, scaling) {
  calibrate(blueprint, {nullptr, 0, dim}, {});
}

template <Scalar T>
void Calibrated<T>::calibrate(const Blueprint& blueprint, Rows<T> x, Input<T> y) {
  if (x.count > 0) scaler_.fit(x, blueprint.loss().is_normal() ? y : Input<T>());
  Matrix<T> inputs;
  Vector<T> targets;
  x = scaler_.scale_inputs(x, inputs);
  settings_ = kadapt::calibrate(blueprint, x, scaler_.scale_targets(y, targets));
  learner_ = blueprint.build<T>(x.dim, settings_);
  learner_->preview(x);
}

template <Scalar T>
T Calibrated<T>::update(Input<T> x, T y) {
  if (!scaler_.active()) return learner_->update(x, y);
  T prediction{};
  run({as_row(x), {&y, 1}, {&prediction, 1}});
  return prediction;
}

template <Scalar T>
void Calibrated<T>::run(const Batch<T>& batch) {
  learner_->run({scaler_.scale_inputs(batch.x, inputs_), scaler_.scale_targets(batch.y, targets_),
                 batch.prediction, batch.variance});
  scaler_.restore(batch.prediction, batch.variance);
}

template <Scalar T>
void Calibrated<T>::predict(const Batch<T>& batch) const {
  Matrix<T> inputs;
  learner_->predict(batch.with_inputs(scaler_.scale_inputs(batch.x, inputs)));
  scaler_.restore(batch.prediction, batch.variance);
}

template <Scalar T>
void Calibrated<T>::state(Archive& archive, const Blueprint& blueprint) {
  scaler_.state(archive);
  archive("resolved", settings_);
  if (archive.loading()) learner_ = blueprint.build<T>(scaler_.dim(), settings_);
  learner_->state(archive);
}

KADAPT_INSTANTIATE(Calibrated);

}  // namespace kadapt
