#pragma once

#include "kadapt/kernel/coherence.hpp"

namespace kadapt {

struct KnlmsOptions : CoherenceOptions {
  double eps = 0.01;

  void describe(Fields& field) {
    CoherenceOptions::describe(field);
    field("eps", eps, at_least(0), "Guard in the normalisation");
  }
};

/// NLMS on the vector k of kernel values: α += step·e·k / (eps + kᵀk)
template <Scalar T>
class Knlms final : public SpreadingFilter<T> {
  using R = RealOf<T>;
  using KernelFilter<T>::f_;

 public:
  using Options = KnlmsOptions;
  static constexpr About about{"knlms", "KNLMS", "Kernel normalised LMS",
                               "Richard, Bermudez, Honeine, Online prediction of time series data "
                               "with kernels, IEEE TSP 57(3), 2009"};

  Knlms(Index dim, const Options& options) : SpreadingFilter<T>(dim, options), options_(options) {}

  T update(Input<T> x, T y) override {
    const T estimate = f_.next(x);
    admit_if_incoherent(f_, options_.coherence);
    const Input<R> k = f_.similarities();
    const R rate = ratio(R(options_.step), R(options_.eps) + simd::energy<R>(k));
    simd::add_weighted<T>(f_.free_weights(), rate * (y - estimate), k);
    return estimate;
  }

 private:
  Options options_;
};

}  // namespace kadapt
