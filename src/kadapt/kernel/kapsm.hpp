#pragma once

#include "kadapt/kernel/kapa.hpp"

namespace kadapt {

struct KapsmOptions : ExpansionOptions {
  double step = 1;
  Index order = 5;
  double huber = kInfinity;

  KapsmOptions() { budget = 5000; }
  void describe(Fields& field) {
    field("step", step, above(0).below(4), "Learning rate");
    describe_order(field, order);
    field("huber", huber, between(0, kInfinity),
          "Corner of the Huber loss: inf is squared, 0 absolute");
    field.untunable();
    ExpansionOptions::describe(field);
    Fields::require(budget >= order, "budget must be at least order");
  }
};

/// The mean of subgradient projections for the window's samples. The oldest centre is dropped.
template <Scalar T>
class Kapsm final : public ReusingFilter<T> {
  using R = RealOf<T>;
  using ReusingFilter<T>::f_;
  using ReusingFilter<T>::errors_;

 public:
  using Options = KapsmOptions;
  static constexpr About about{"kapsm", "KAPSM", "Kernel adaptive projected subgradient method",
                               "Slavakis, Theodoridis, Yamada, Online kernel-based classification "
                               "using adaptive projection algorithms, IEEE TSP 56(7), 2008"};

  Kapsm(Index dim, const Options& options)
      : ReusingFilter<T>(dim, options, options.order), options_(options), ages_(options.budget) {}

  T update(Input<T> x, T y) override {
    const T estimate = f_.next(x);
    const Index place = this->take(y);
    f_.put(this->slots_[place] = ages_.advance(), T{});
    for (Index j = 0; j < std::ssize(errors_); ++j) {
      const T loss_over_slope = (errors_[j] + shrunk(errors_[j], R(options_.huber))) / R(2);
      errors_[j] = loss_over_slope * ratio(R(1), f_.kernel().self(f_.centres()[this->slots_[j]]));
    }
    this->correct(R(options_.step) / R(errors_.size()));
    return estimate;
  }

  void state(Archive& archive) override {
    ReusingFilter<T>::state(archive);
    ages_.state(archive);
    Archive::require(ages_.size() == f_.size(), "ring");
  }

 private:
  Options options_;
  Ring ages_;
};

}  // namespace kadapt
