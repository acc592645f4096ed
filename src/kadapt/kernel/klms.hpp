#pragma once

#include "kadapt/kernel/kernel_filter.hpp"

namespace kadapt {

struct KlmsOptions : ExpansionOptions {
  double step = 0.5;

  void describe(Fields& field) {
    field("step", step, above(0), "Share of each error learned");
    ExpansionOptions::describe(field);
    Fields::require(step < 2 || !kernel.radial(), "step must be below 2, or the filter diverges");
  }
};

/// Every input becomes a centre, weighted by its error. A step costs O(m·d) for m centres.
template <Scalar T>
class Klms final : public KernelFilter<T> {
  using KernelFilter<T>::f_;

 public:
  using Options = KlmsOptions;
  static constexpr About about{
      "klms", "KLMS", "Kernel LMS",
      "Liu, Pokharel, Príncipe, The kernel least-mean-square algorithm, IEEE TSP 56(2), 2008"};

  Klms(Index dim, const Options& options) : KernelFilter<T>(dim, options), step_(options.step) {}

  T update(Input<T> x, T y) override {
    const T estimate = f_.next(x);
    f_.place(step_ * (y - estimate));
    return estimate;
  }

 private:
  RealOf<T> step_;
};

}  // namespace kadapt
