#pragma once

#include "kadapt/kernel/kernel_filter.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt {

struct FbKlmsOptions : ExpansionOptions {
  double step = 0.4;
  double threshold = 0.1;
  double eps = 0.5;

  FbKlmsOptions() { budget = 500; }
  void describe(Fields& field) {
    field("step", step, above(0).below(2), "Learning rate");
    field("threshold", threshold, between(0, 1), "Least novelty, 1 − similarity, of a new centre");
    field("eps", eps, at_least(0), "Guard in the normalisation; keep it above step/2");
    ExpansionOptions::describe(field);
  }
};

/// NLMS on the kernel values; a novel input joins with the same gain, and the lightest centre goes.
template <Scalar T>
class FbKlms final : public SpreadingFilter<T> {
  using R = RealOf<T>;
  using KernelFilter<T>::f_;

 public:
  using Options = FbKlmsOptions;
  static constexpr About about{"fb-klms", "FBKLMS", "Fixed-budget kernel LMS",
                               "Rzepka, Fixed-budget kernel least mean squares, IEEE ETFA, 2012"};

  FbKlms(Index dim, const Options& options) : SpreadingFilter<T>(dim, options), options_(options) {}

  T update(Input<T> x, T y) override {
    const T estimate = f_.next(x);
    const Input<R> k = f_.similarities();
    const R norm =
        f_.size() == 0 ? f_.kernel().self(as_real(x)) : R(options_.eps) + simd::energy<R>(k);
    const T gain = ratio(R(options_.step), norm) * (y - estimate);
    simd::add_weighted<T>(f_.free_weights(), gain, k);
    if (1 - f_.coherence() < options_.threshold) return estimate;
    if (!f_.full()) {
      f_.append(gain);
    } else if (const Index lightest = f_.lightest();
               squared(f_.weights()[lightest]) <= squared(gain)) {
      f_.replace(lightest, gain);
    }
    return estimate;
  }

 private:
  Options options_;
};

}  // namespace kadapt
