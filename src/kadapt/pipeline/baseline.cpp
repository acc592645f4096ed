#include "kadapt/pipeline/baseline.hpp"

namespace kadapt {

template <Scalar T>
Baseline<T>::Baseline(Index dim, Scaling scaling, bool with_rls) {
  filters_.reserve(2);
  filters_.emplace_back(Blueprint("nlms"), dim, scaling);
  if (with_rls) filters_.emplace_back(Blueprint("rls", {{"forget", 0.9999}}), dim, scaling);
}

template <Scalar T>
void Baseline<T>::run(Rows<T> x, Input<T> y, Output<T> prediction) {
  constexpr double kMemory = 0.995;
  filters_[0].run({x, y, prediction});
  if (filters_.size() == 1) return;
  second_.resize(x.count);
  filters_[1].run({x, y, second_});
  for (Index i = 0; i < x.count; ++i) {
    const double gap = squared(Wide<T>(y[i] - prediction[i])) - squared(Wide<T>(y[i] - second_[i]));
    if (rls_lead_ >= 0) prediction[i] = second_[i];
    rls_lead_ = kMemory * rls_lead_ + gap;
  }
}

template <Scalar T>
void Baseline<T>::predict(Rows<T> x, Output<T> prediction) const {
  (rls_lead_ >= 0 ? filters_.back() : filters_.front()).predict({x, {}, prediction});
}

template <Scalar T>
void Baseline<T>::state(Archive& archive) {
  for (WarmUp<T>& filter : filters_) filter.state(archive);
  archive("rls lead", rls_lead_);
}

KADAPT_INSTANTIATE(Baseline);

}  // namespace kadapt
