#pragma once

#include "kadapt/linear/lms.hpp"

namespace kadapt {

/// Answers for the first few rows, when nothing is known of the data: NLMS about the running means,
/// which needs no scale and cannot diverge.
template <Scalar T>
class StandIn final : public LinearFilter<T> {
  using R = RealOf<T>;
  using LinearFilter<T>::w_;

 public:
  explicit StandIn(Index dim) : LinearFilter<T>(dim), mean_(dim), centred_(dim) {}

  T update(Input<T> x, T y) override {
    std::ranges::copy(x, centred_.begin());
    simd::add_scaled<T>(centred_, T(-1), mean_);
    const T estimate = target_mean_ + this->estimate(centred_);
    const R share = 1 / R(++rows_);
    if (rows_ > 1) {
      const R energy = simd::energy<T>(centred_);
      mean_energy_ += (energy - mean_energy_) * share;
      simd::add_conjugate<T>(w_, NlmsRule{0.5, mean_energy_}.gain(y - estimate, energy), centred_);
    }
    simd::add_scaled<T>(mean_, T(share), centred_);
    target_mean_ += share * (y - target_mean_);
    return estimate;
  }

  void predict(const Batch<T>& batch) const override {
    Vector<T> centred;
    for (Index i = 0; i < batch.size(); ++i) {
      centred.assign(batch.x[i].begin(), batch.x[i].end());
      simd::add_scaled<T>(centred, T(-1), mean_);
      batch.prediction[i] = target_mean_ + this->estimate(centred);
    }
  }

  void state(Archive& archive) override {
    LinearFilter<T>::state(archive);
    archive("means", mean_);
    archive("target mean", target_mean_);
    archive("mean energy", mean_energy_);
    archive("rows", rows_);
  }

 private:
  Vector<T> mean_;
  T target_mean_{};
  R mean_energy_ = 0;
  Index rows_ = 0;
  Vector<T> centred_;
};

}  // namespace kadapt
