#pragma once

#include "kadapt/kernel/qklms.hpp"
#include "kadapt/parts/decorrelation.hpp"

namespace kadapt {

struct DklmsOptions : ExpansionOptions {
  static constexpr About about{"dklms", "DKLMS", "Decorrelated kernel LMS",
                               "Our derivation: decorrelation LMS, lifted to feature space"};
  Decorrelation rule{.eps = 0.1};
  double radius = -1;  // never merges

  void describe(Fields& field) {
    rule.describe(field);
    ExpansionOptions::describe(field);
  }
};

/// KLMS that steps along φ(xₙ) − a·φ(xₙ₋₁): the part of the input that the last step has not
/// already followed. It costs the same as KLMS.
template <Scalar T, class Variant>
class DecorrelatedKlms final : public KernelFilter<T> {
  using R = RealOf<T>;
  using KernelFilter<T>::f_;

 public:
  using Options = Variant;
  static constexpr About about = Options::about;

  DecorrelatedKlms(Index dim, const Options& options)
      : KernelFilter<T>(dim, options, options.rule.needs_previous_error() ? 2 : 0),
        options_(options) {}

  T update(Input<T> x, T y) override {
    const T estimate = f_.next(x);
    const bool first = f_.size() == 0;
    const T previous_error =
        options_.rule.needs_previous_error() && !first ? previous_target_ - f_.recent(1) : T{};

    // Where an input is merged, its centre stands for it throughout.
    const Index current = f_.place(T{}, options_.radius, {&previous_, 1});
    const Input<R> centre = f_.centres()[current];
    const Input<R> before = f_.centres()[previous_];
    const auto [gain, share] =
        options_.rule.gains(y - estimate, previous_error, f_.kernel().self(centre),
                            f_.kernel().self(before), T(first ? 0 : f_.kernel()(centre, before)));
    f_.add(current, gain);
    f_.add(previous_, -share * gain);

    previous_ = current;
    previous_target_ = y;
    return estimate;
  }

  void state(Archive& archive) override {
    KernelFilter<T>::state(archive);
    archive("previous centre", previous_, std::max<Index>(f_.size() - 1, 0));
    archive("previous target", previous_target_);
  }

 private:
  Options options_;
  Index previous_ = 0;
  T previous_target_{};
};

struct QdklmsOptions : DklmsOptions {
  static constexpr About about{"qdklms", "QDKLMS", "Decorrelated kernel LMS, quantised",
                               "Our combination of dklms and qklms"};

  QdklmsOptions() { budget = 2000; }
  void describe(Fields& field) {
    DklmsOptions::describe(field);
    describe_radius(field, radius);
  }
};

template <Scalar T>
using Qdklms = DecorrelatedKlms<T, QdklmsOptions>;
template <Scalar T>
using Dklms = DecorrelatedKlms<T, DklmsOptions>;

}  // namespace kadapt
