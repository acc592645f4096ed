#pragma once

#include "kadapt/kernel/klms.hpp"

namespace kadapt {

inline void describe_radius(Fields& field, double& radius) {
  field("radius", radius, at_least(0), "An input this near a centre is merged into it",
        0.3 * follows::kWidth);
}

struct QklmsOptions : KlmsOptions {
  double radius = 0;

  QklmsOptions() { budget = 2000; }
  void describe(Fields& field) {
    KlmsOptions::describe(field);
    describe_radius(field, radius);
  }
};

/// An input close to a centre corrects that centre's weight; any other becomes a centre.
template <Scalar T>
class Qklms final : public KernelFilter<T> {
  using KernelFilter<T>::f_;

 public:
  using Options = QklmsOptions;
  static constexpr About about{"qklms", "QKLMS", "Quantised kernel LMS",
                               "Chen, Zhao, Zhu, Príncipe, Quantized kernel least mean square "
                               "algorithm, IEEE TNNLS 23(1), 2012"};

  Qklms(Index dim, const Options& options) : KernelFilter<T>(dim, options), options_(options) {}

  T update(Input<T> x, T y) override {
    const T estimate = f_.next(x);
    f_.place(RealOf<T>(options_.step) * (y - estimate), options_.radius);
    return estimate;
  }

 private:
  Options options_;
};

}  // namespace kadapt
