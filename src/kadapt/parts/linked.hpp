#pragma once

#include <memory>

#include "kadapt/parts/learner.hpp"
#include "kadapt/parts/likelihood.hpp"

namespace kadapt {

/// Lets any filter learn labels or counts: the filter's output is η, and the prediction is its mean
/// μ. The filter is given the likelihood's score as its error, divided by a bound on the curvature
/// so that its usual steps stay stable.
template <Real T>
class Linked final : public Learner<T> {
 public:
  Linked(std::unique_ptr<Learner<T>> inner, Likelihood likelihood)
      : inner_(std::move(inner)), likelihood_(likelihood) {}

  T update(Input<T> x, T y) override {
    constexpr double kLargestError = 8;
    T eta{};
    inner_->predict({as_row(x), {}, {&eta, 1}});
    const double mean = likelihood_.mean(eta);
    target_mean_ += (y - target_mean_) / double(std::min<Index>(++rows_, 1000));
    const double curvature = likelihood_.family == Likelihood::Family::bernoulli ? 0.25
                             : likelihood_.family == Likelihood::Family::gamma
                                 ? mean
                                 : std::max(mean, target_mean_);
    inner_->update(x, eta + T(std::min(ratio(1.0, curvature) * (y - mean), kLargestError)));
    return T(mean);
  }

  void predict(const Batch<T>& batch) const override {
    inner_->predict({batch.x, {}, batch.prediction});
    for (T& value : batch.prediction) value = T(likelihood_.mean(value));
  }

  Index size() const override { return inner_->size(); }
  bool at_budget() const override { return inner_->at_budget(); }
  std::vector<T> weights() const override { return inner_->weights(); }
  void set_weights(Input<T> weights) override { inner_->set_weights(weights); }
  Matrix<double> centres() const override { return inner_->centres(); }
  bool wants_preview() const override { return inner_->wants_preview(); }
  void preview(Rows<T> x) override { inner_->preview(x); }

  void state(Archive& archive) override {
    inner_->state(archive);
    archive("target mean", target_mean_);
    archive("rows", rows_);
  }

 private:
  std::unique_ptr<Learner<T>> inner_;
  Likelihood likelihood_;
  double target_mean_ = 0;
  Index rows_ = 0;
};

}  // namespace kadapt
