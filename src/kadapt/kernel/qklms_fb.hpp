#pragma once

#include "kadapt/kernel/qklms.hpp"
#include "kadapt/simd/elementwise.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt {

struct QklmsFbOptions : QklmsOptions {
  double forget = 0.995;

  QklmsFbOptions() { budget = 500; }
  void describe(Fields& field) {
    QklmsOptions::describe(field);
    field("forget", forget, above(0).up_to(1), "Forgetting factor of the usage counts");
  }
};

/// QKLMS that gives up the centre of least significance |αᵢ|·Σₗ uₗ·κ(cᵢ, cₗ), where u counts use.
template <Scalar T>
class QklmsFb final : public SpreadingFilter<T> {
  using R = RealOf<T>;
  using KernelFilter<T>::f_;

 public:
  using Options = QklmsFbOptions;
  static constexpr About about{"qklms-fb", "QKLMSFB", "Fixed-budget quantised kernel LMS",
                               "Zhao, Chen, Zhu, Príncipe, Fixed budget quantized kernel "
                               "least-mean-square algorithm, Signal Processing 93(9), 2013"};

  QklmsFb(Index dim, const Options& options)
      : SpreadingFilter<T>(dim, options), options_(options) {}

  T update(Input<T> x, T y) override {
    const T estimate = f_.next(x);
    const R step = R(options_.step);
    Index centre = f_.nearest().centre;
    if (centre >= 0 && f_.nearest().within(options_.radius)) {
      f_.add(centre, step * (y - estimate));
      f_.centres().similarities(f_.centres()[centre], column_);
      count_use(centre, column_);
      return estimate;
    }
    if (f_.full()) {
      centre = retire_least_significant();
      f_.replace(centre, step * (y - estimate + f_.weights()[centre] * f_.similarities()[centre]));
    } else {
      centre = f_.append(step * (y - estimate));
      usage_.push_back(0);
      nearby_usage_.push_back(0);
    }
    nearby_usage_[centre] = simd::dot<R>(usage_, f_.similarities());
    count_use(centre, f_.similarities());
    return estimate;
  }

  void state(Archive& archive) override {
    KernelFilter<T>::state(archive);
    usage_.resize(f_.size());
    nearby_usage_.resize(f_.size());
    archive("usage", usage_);
    archive("nearby usage", nearby_usage_);
  }

 private:
  void count_use(Index centre, Input<R> similarities) {
    simd::scale<R>(usage_, R(options_.forget));
    simd::scale<R>(nearby_usage_, R(options_.forget));
    usage_[centre] += 1;
    simd::add_scaled<R>(nearby_usage_, 1, similarities);
  }

  Index retire_least_significant() {
    column_.resize(f_.size());
    simd::magnitudes<T>(column_, f_.weights());
    simd::multiply_each<R>(column_, column_, nearby_usage_);
    const Index least = simd::argmin<R>(column_);
    f_.centres().similarities(f_.centres()[least], column_);
    simd::add_scaled<R>(nearby_usage_, -usage_[least], column_);
    usage_[least] = 0;
    return least;
  }

  Options options_;
  Vector<R> usage_;
  Vector<R> nearby_usage_;  // K·u
  Vector<R> column_;
};

}  // namespace kadapt
