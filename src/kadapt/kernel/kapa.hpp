#pragma once

#include "kadapt/kernel/norma.hpp"
#include "kadapt/linalg/small_system.hpp"

namespace kadapt {

/// A filter that makes each input a centre, and goes on correcting the latest `order` of them.
template <Scalar T>
class ReusingFilter : public KernelFilter<T> {
 public:
  ReusingFilter(Index dim, const ExpansionOptions& options, Index order)
      : KernelFilter<T>(dim, options, order), ring_(order), targets_(order) {}

  void state(Archive& archive) override {
    KernelFilter<T>::state(archive);
    ring_.state(archive);
    archive("targets", targets_);
    slots_.resize(ring_.size());
    for (Index& slot : slots_) archive("slot", slot, f_.size() - 1);
  }

 protected:
  using KernelFilter<T>::f_;

  /// Adds the sample to the window, and sets `errors_` at each place of it. Returns its place.
  Index take(T y) {
    const Index place = ring_.advance();
    targets_[place] = y;
    slots_.resize(ring_.size());
    slots_[place] = -1;
    errors_.resize(ring_.size());
    for (Index age = 0; age < ring_.size(); ++age)
      errors_[ring_.place(age)] = targets_[ring_.place(age)] - f_.recent(age);
    return place;
  }

  /// Adds gain·`errors_` to the weights of the window's centres.
  void correct(RealOf<T> gain) {
    for (std::size_t j = 0; j < slots_.size(); ++j) f_.add(slots_[j], gain * errors_[j]);
  }

  Ring ring_;
  Vector<T> targets_;
  std::vector<Index> slots_;
  Vector<T> errors_;
};

inline constexpr std::string_view kLiu2008 =
    "Liu, Príncipe, Kernel affine projection algorithms, EURASIP J. Adv. Signal Process., 2008";

struct KapaOptions : ExpansionOptions {
  static constexpr About about{"kapa", "KAPA", "Kernel affine projection, by gradient", kLiu2008};
  static constexpr bool kNormalised = false;
  double step = 0.1;
  double leak = 0;
  Index order = 5;
  double eps = 0.1;

  void describe(Fields& field) {
    field("step", step, above(0).below(2), "Learning rate");
    describe_leak(field, leak, step);
    describe_order(field, order);
    ExpansionOptions::describe(field);
  }
};

struct NkapaOptions : KapaOptions {
  static constexpr About about{"nkapa", "NKAPA", "Kernel affine projection, normalised", kLiu2008};
  static constexpr bool kNormalised = true;

  void describe(Fields& field) {
    KapaOptions::describe(field);
    field("eps", eps, at_least(0), "Ridge on the window's kernel matrix");
  }
};

/// The window's weights gain step·ẽ or, normalised, step·(G + eps·I)⁻¹·ẽ, with G its kernel matrix.
template <Scalar T, class Variant>
class AffineKlms final : public ReusingFilter<T> {
  using R = RealOf<T>;
  using ReusingFilter<T>::f_;
  using ReusingFilter<T>::slots_;

 public:
  using Options = Variant;
  static constexpr About about = Options::about;

  AffineKlms(Index dim, const Options& options)
      : ReusingFilter<T>(dim, options, options.order),
        options_(options),
        gram_(options.order, options.order) {}

  T update(Input<T> x, T y) override {
    const T estimate = f_.next(x);
    const bool first = f_.size() == 0;
    const Index place = this->take(y);
    f_.scale(R(1 - options_.step * options_.leak));
    slots_[place] = f_.place(T{}, -1, slots_);
    if constexpr (Options::kNormalised) {
      for (Index j = 0; j < std::ssize(slots_); ++j) {
        gram_[place][j] = gram_[j][place] =
            f_.kernel()(f_.centres()[slots_[place]], f_.centres()[slots_[j]]);
      }
      if (!first)
        system_.solve([&](Index i, Index j) { return gram_[i][j]; }, options_.eps, this->errors_);
    }
    this->correct(R(options_.step));
    return estimate;
  }

  void state(Archive& archive) override {
    ReusingFilter<T>::state(archive);
    if constexpr (Options::kNormalised) archive("gram", gram_);
  }

 private:
  Options options_;
  Matrix<R> gram_;
  SmallSystem<T> system_;
};

template <Scalar T>
using Kapa = AffineKlms<T, KapaOptions>;
template <Scalar T>
using Nkapa = AffineKlms<T, NkapaOptions>;

}  // namespace kadapt
