#pragma once

#include "kadapt/linalg/small_system.hpp"
#include "kadapt/linear/error_rules.hpp"
#include "kadapt/parts/ring.hpp"

namespace kadapt {

struct AffineProjectionOptions {
  static constexpr About about{
      "ap", "AP", "Affine projection",
      "Ozeki, Umeda, An adaptive filtering algorithm using an orthogonal projection to an affine "
      "subspace and its properties, Electron. Commun. Japan 67(5), 1984"};
  static constexpr bool kSetMembership = false;
  double step = 0.1;
  double margin = 0;
  Index order = 4;
  double eps = 0;

  void describe(Fields& field) {
    field("step", step, above(0).below(2), "Share of each error learned");
    describe_order(field, order);
    describe_guard(field, eps);
  }
};

/// Moves only the newest error, and only as far as the margin; the others stay as they are.
struct SetMembershipApOptions : AffineProjectionOptions {
  static constexpr About about{"sm-ap", "SMAP", "Set-membership affine projection, simplified",
                               kDiniz2008};
  static constexpr bool kSetMembership = true;

  void describe(Fields& field) {
    order = 2;
    field("margin", margin, at_least(0),
          "Errors this small cause no update; about √5 times the noise", 0.1 * follows::kTargetRms);
    describe_order(field, order);
    field("eps", eps, at_least(0), "Guard against a faint input", 0.05 * follows::kEnergy);
  }
};

/// w += Xᴴ·(X·Xᴴ + eps·I)⁻¹·r, where X is the latest inputs and r the changes wanted at them.
template <Scalar T, class Variant>
class ProjectionFilter final : public LinearFilter<T> {
  using R = RealOf<T>;
  using LinearFilter<T>::w_;

 public:
  using Options = Variant;
  static constexpr About about = Options::about;

  ProjectionFilter(Index dim, const Options& options)
      : LinearFilter<T>(dim),
        options_(options),
        ring_(options.order),
        inputs_(options.order, dim),
        targets_(options.order),
        gram_(options.order, options.order) {}

  T update(Input<T> x, T y) override {
    const Index place = ring_.advance();
    std::ranges::copy(x, inputs_[place].begin());
    targets_[place] = y;
    note_products(place);
    const Rows<T> window = inputs_.grid().rows(0, ring_.size());

    const T estimate = this->estimate(x);
    changes_.assign(window.count, T{});
    if constexpr (Options::kSetMembership) {
      changes_[place] = shrunk(y - estimate, R(options_.margin));
      if (changes_[place] == T{}) return estimate;
    } else {
      simd::dots<T>(window, w_, changes_);
      for (Index j = 0; j < window.count; ++j)
        changes_[j] = R(options_.step) * (targets_[j] - changes_[j]);
    }
    system_.solve([&](Index i, Index j) { return gram_[i][j]; }, options_.eps, changes_);
    simd::add_conjugate_rows<T>(w_, changes_, window);
    return estimate;
  }

  void follow(const Exchange& exchange) override {
    LinearFilter<T>::follow(exchange);
    for (Index j = 0; j < ring_.size(); ++j) exchange.apply(inputs_[j]);
    for (Index j = 0; j < ring_.size(); ++j) note_products(j);
  }

  void state(Archive& archive) override {
    LinearFilter<T>::state(archive);
    ring_.state(archive);
    archive("inputs", inputs_);
    archive("targets", targets_);
    archive("gram", gram_);
  }

 private:
  void note_products(Index place) {
    for (Index j = 0; j < ring_.size(); ++j) {
      gram_[j][place] = conjugate(gram_[place][j] = simd::inner<T>(inputs_[j], inputs_[place]));
    }
  }

  Options options_;
  Ring ring_;
  Matrix<T> inputs_;
  Vector<T> targets_;
  Matrix<T> gram_;
  // Scratch
  SmallSystem<T> system_;
  Vector<T> changes_;
};

template <Scalar T>
using AffineProjection = ProjectionFilter<T, AffineProjectionOptions>;
template <Scalar T>
using SetMembershipAp = ProjectionFilter<T, SetMembershipApOptions>;

}  // namespace kadapt
