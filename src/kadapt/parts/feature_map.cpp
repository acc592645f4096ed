#include "kadapt/parts/feature_map.hpp"

#include "kadapt/core/parallel.hpp"

namespace kadapt {

template <Scalar T>
void Mapped<T>::run(const Batch<T>& batch) {
  for (Index done = 0; done < batch.size();) {
    const Rows<T> features = map_->advance(batch.part(done).x);
    rule_->run(batch.part(done, features.count).with_inputs(features));
    if (const auto exchange = map_->exchange()) rule_->follow(*exchange);
    done += features.count;
  }
}

template <Scalar T>
void Mapped<T>::predict(const Batch<T>& batch) const {
  constexpr Index kRowsPerTask = 4 * FeatureMap<T>::kBlockRows;
  parallel_for((batch.size() + kRowsPerTask - 1) / kRowsPerTask, [&](Index task) {
    const Batch<T> part = batch.part(task * kRowsPerTask, kRowsPerTask);
    Matrix<T> features(part.size(), map_->width());
    map_->transform(part.x, features.grid());
    rule_->predict(part.with_inputs(features.grid()));
  });
}

template <Scalar T>
void Mapped<T>::set_weights(Input<T> weights) {
  rule_->set_weights(map_->unpublish({weights.begin(), weights.end()}));
}

template <Scalar T>
void Mapped<T>::state(Archive& archive) {
  map_->state(archive);
  rule_->state(archive);
}

KADAPT_INSTANTIATE(Mapped);

}  // namespace kadapt
