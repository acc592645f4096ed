#pragma once

#include "kadapt/kernel/basis_filter.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt {

/// A kernel RLS filter that makes every sample a centre, and then gives one up.
template <Scalar T>
class GrowingKrls : public BasisFilter<T> {
 public:
  GrowingKrls(Index dim, const ExpansionOptions& options)
      : BasisFilter<T>(options.budget), basis_(dim * kParts<T>, options.kernel) {}

  void state(Archive& archive) override {
    basis_.state(archive, this->budget_);
    w_.resize(basis_.size());
    archive("weights", w_);
  }

 protected:
  const Basis<double>& basis() const override { return basis_; }
  Output<Wide<T>> whitened_weights() override { return w_; }

  /// Sets `x_` and its coordinates `z_`, and returns the prediction.
  Wide<T> next(Input<T> x) {
    x_ = this->widened(as_row(x))[0];
    basis_.project(x_, z_);
    return simd::weighted_sum<Wide<T>>(z_, w_);
  }
  void remove(Index i) {
    rotate_pairs(Output<Wide<T>>(w_).subspan(i), basis_.remove(i));
    w_.pop_back();
  }

  Basis<double> basis_;
  Vector<Wide<T>> w_;
  Input<double> x_;
  Vector<double> z_;
};

struct SwKrlsOptions : ExpansionOptions {
  static constexpr About about{
      "sw-krls", "SWKRLS", "Sliding-window kernel RLS",
      "Van Vaerenbergh, Vía, Santamaría, A sliding-window kernel RLS algorithm and its application "
      "to nonlinear channel identification, IEEE ICASSP, 2006"};
  static constexpr bool kDropsOldest = true;
  double reg = 0.01;

  SwKrlsOptions() { budget = 200; }
  void describe(Fields& field) {
    field("reg", reg, at_least(1e-12), "Ridge on the kernel matrix");
    ExpansionOptions::describe(field, limits::kMatrixSide);
  }
};

struct FbKrlsOptions : SwKrlsOptions {
  static constexpr About about{"fb-krls", "FBKRLS", "Fixed-budget kernel RLS",
                               "Van Vaerenbergh, Santamaría, Liu, Príncipe, Fixed-budget kernel "
                               "recursive least-squares, IEEE ICASSP, 2010"};
  static constexpr bool kDropsOldest = false;
};

/// Kernel ridge regression on `budget` samples: the latest, or those that matter most.
template <Scalar T, class Variant>
class RidgeKrls final : public GrowingKrls<T> {
  using GrowingKrls<T>::basis_;
  using GrowingKrls<T>::w_;
  using GrowingKrls<T>::x_;
  using GrowingKrls<T>::z_;

 public:
  using Options = Variant;
  static constexpr About about = Options::about;

  RidgeKrls(Index dim, const Options& options) : GrowingKrls<T>(dim, options), reg_(options.reg) {}

  T update(Input<T> x, T y) override {
    const Wide<T> estimate = this->next(x);
    const double pivot = reg_ + std::max(basis_.kernel().self(x_) - simd::energy<double>(z_), 0.0);
    w_.push_back((Wide<T>(y) - estimate) / std::sqrt(pivot));
    const Index dropped = !this->at_budget()      ? -1
                          : Options::kDropsOldest ? 0
                                                  : this->least_useful(basis_, z_, pivot, w_);
    if (dropped == basis_.size()) {
      w_.pop_back();
    } else {
      basis_.append(x_, z_, pivot);
      if (dropped >= 0) this->remove(dropped);
    }
    return T(estimate);
  }

 private:
  double reg_;
};

template <Scalar T>
using SwKrls = RidgeKrls<T, SwKrlsOptions>;
template <Scalar T>
using FbKrls = RidgeKrls<T, FbKrlsOptions>;

}  // namespace kadapt
