#pragma once

#include "kadapt/kernel/windowed_krls.hpp"

namespace kadapt {

struct ExKrlsOptions : ExpansionOptions {
  double decay = 0.9995;
  double forget = 1;
  double reg = 0.05;
  double drift = 0.02;

  ExKrlsOptions() { budget = 200; }
  void describe(Fields& field) {
    field("decay", decay, between(0.5, 1), "State transition factor");
    field("forget", forget, between(0.5, 1), "Forgetting factor; 1 forgets nothing");
    field("reg", reg, above(0), "Ridge at the start");
    field("drift", drift, at_least(0), "State noise variance");
    ExpansionOptions::describe(field, limits::kMatrixSide);
  }
};

/// The Kalman filter for f ← decay·f + noise, in feature space. The paper's Q is (growth·L·Lᵀ)⁻¹,
/// and its Fⁿ·ρ is `noise_`. At the budget the oldest centre is projected away.
template <Scalar T>
class ExKrls final : public GrowingKrls<T> {
  using GrowingKrls<T>::basis_;
  using GrowingKrls<T>::w_;
  using GrowingKrls<T>::x_;
  using GrowingKrls<T>::z_;

 public:
  using Options = ExKrlsOptions;
  static constexpr About about{"ex-krls", "EXKRLS", "Extended kernel RLS",
                               "Liu, Park, Wang, Príncipe, Extended kernel recursive least squares "
                               "algorithm, IEEE TSP 57(10), 2009"};

  ExKrls(Index dim, const Options& options)
      : GrowingKrls<T>(dim, options), options_(options), noise_(options.reg * options.forget) {}

  T update(Input<T> x, T y) override {
    // Forgetting can take the noise to nothing, where a repeated input would divide by 0.
    constexpr double kLeastNoise = 1e-8;
    const bool first = basis_.size() == 0;
    const Wide<T> estimate = this->next(x);
    const double r = std::max(noise_, kLeastNoise) +
                     std::max(basis_.kernel().self(x_) - simd::energy<double>(z_) / growth_, 0.0);
    simd::scale<double>(z_, 1 / growth_);
    basis_.append(x_, z_, r / growth_);
    w_.push_back((Wide<T>(y) - estimate) / std::sqrt(r * growth_));
    simd::scale<Wide<T>>(w_, options_.decay);
    if (basis_.size() > options_.budget) this->remove(0);

    const double a2 = squared(options_.decay);
    const double s = a2 + options_.drift * noise_;
    noise_ *=
        first ? squared(options_.forget) / (a2 * options_.forget + options_.reg * options_.drift)
              : options_.forget / s;
    noise_ = std::min(noise_, 1 / kLeastNoise);
    growth_ *= s / a2;
    if (growth_ > 1e20) {
      basis_.scale(std::sqrt(growth_));
      simd::scale<Wide<T>>(w_, std::sqrt(growth_));
      growth_ = 1;
    }
    return T(estimate);
  }

  void state(Archive& archive) override {
    GrowingKrls<T>::state(archive);
    archive("noise", noise_);
    archive("growth", growth_);
  }

 private:
  Options options_;
  double noise_;
  double growth_ = 1;
};

}  // namespace kadapt
