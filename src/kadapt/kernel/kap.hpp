#pragma once

#include "kadapt/kernel/kapa.hpp"
#include "kadapt/kernel/knlms.hpp"
#include "kadapt/parts/kernel_window.hpp"

namespace kadapt {

struct KapOptions : KnlmsOptions {
  Index order = 4;

  KapOptions() {
    step = 0.2;
    eps = 0.1;
  }
  void describe(Fields& field) {
    KnlmsOptions::describe(field);
    describe_order(field, order);
  }
};

/// Affine projection on the window's kernel values H: α += step·Hᵀ·(H·Hᵀ + eps·I)⁻¹·(ỹ − H·α)
template <Scalar T>
class Kap final : public SpreadingFilter<T> {
  using R = RealOf<T>;
  using KernelFilter<T>::f_;

 public:
  using Options = KapOptions;
  static constexpr About about{"kap", "KAP", "Kernel affine projection on a coherent dictionary",
                               Knlms<T>::about.source};

  Kap(Index dim, const Options& options)
      : SpreadingFilter<T>(dim, options), options_(options), h_(f_, options.order) {}

  T update(Input<T> x, T y) override {
    const T estimate = f_.next(x);
    h_.push(f_, x, y, admit_if_incoherent(f_, options_.coherence));
    h_.errors(f_, errors_);
    system_.solve([&](Index i, Index j) { return simd::dot<R>(h_[i], h_[j]); }, options_.eps,
                  errors_);
    for (Index j = 0; j < h_.size(); ++j)
      simd::add_weighted<T>(f_.free_weights(), R(options_.step) * errors_[j], h_[j]);
    return estimate;
  }

  void state(Archive& archive) override {
    KernelFilter<T>::state(archive);
    h_.state(archive, f_);
  }

 private:
  Options options_;
  KernelWindow<T> h_;
  SmallSystem<T> system_;
  Vector<T> errors_;
};

}  // namespace kadapt
