#pragma once

#include "kadapt/linear/remembering_filter.hpp"
#include "kadapt/parts/decorrelation.hpp"

namespace kadapt {

struct DecorrelatedLmsOptions : Decorrelation {
  void describe(Fields& field) { Decorrelation::describe(field, 0.1 * follows::kEnergy); }
};

/// NLMS along xₙ − a·xₙ₋₁, which converges faster on a correlated input. See `Decorrelation`.
template <Scalar T>
class DecorrelatedLms final : public RememberingFilter<T> {
  using RememberingFilter<T>::previous_;

 public:
  using Options = DecorrelatedLmsOptions;
  static constexpr About about{
      "dlms", "DLMS", "Decorrelation LMS",
      "Usually credited to Doherty and Porayath, 1997; the guard eps is ours"};

  DecorrelatedLms(Index dim, const Options& options) : RememberingFilter<T>(dim), rule_(options) {}

  T update(Input<T> x, T y) override {
    const T estimate = this->estimate(x);
    const T previous_error =
        rule_.needs_previous_error() ? this->previous_value_ - this->estimate(previous_) : T{};
    const auto [gain, share] =
        rule_.gains(y - estimate, previous_error, simd::energy<T>(x), simd::energy<T>(previous_),
                    simd::inner<T>(previous_, x));
    simd::add_conjugate<T>(this->w_, gain, x);
    simd::add_conjugate<T>(this->w_, -conjugate(share) * gain, previous_);
    this->remember(x, y);
    return estimate;
  }

 private:
  Decorrelation rule_;
};

}  // namespace kadapt
