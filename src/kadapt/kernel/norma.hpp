#pragma once

#include "kadapt/kernel/klms.hpp"
#include "kadapt/parts/common_fields.hpp"
#include "kadapt/parts/ring.hpp"

namespace kadapt {

struct NormaOptions : KlmsOptions {
  double leak = 0;

  NormaOptions() { budget = 4000; }
  void describe(Fields& field) {
    KlmsOptions::describe(field);
    // A centre must have faded by the time it is dropped, or a periodic input sets up an echo.
    leak = std::min(1.5 / double(budget), 0.5) / step;
    describe_leak(field, leak, step);
  }
};

/// KLMS whose weights leak away, so that the oldest centre can simply be dropped.
template <Scalar T>
class Norma final : public KernelFilter<T> {
  using R = RealOf<T>;
  using KernelFilter<T>::f_;

 public:
  using Options = NormaOptions;
  static constexpr About about{
      "norma", "NORMA", "Kernel LMS with leakage, on a sliding window",
      "Kivinen, Smola, Williamson, Online learning with kernels, IEEE TSP 52(8), 2004"};

  Norma(Index dim, const Options& options)
      : KernelFilter<T>(dim, options), options_(options), ages_(options.budget) {}

  T update(Input<T> x, T y) override {
    const T estimate = f_.next(x);
    f_.scale(R(1 - options_.step * options_.leak));
    f_.put(ages_.advance(), R(options_.step) * (y - estimate));
    return estimate;
  }

  void state(Archive& archive) override {
    KernelFilter<T>::state(archive);
    ages_.state(archive);
    Archive::require(ages_.size() == f_.size(), "ring");
  }

 private:
  Options options_;
  Ring ages_;
};

}  // namespace kadapt
