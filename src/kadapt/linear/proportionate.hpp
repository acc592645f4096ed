#pragma once

#include "kadapt/linear/lms.hpp"
#include "kadapt/simd/elementwise.hpp"

namespace kadapt {

/// NLMS with a step for each weight in proportion to its size, so a sparse response is found fast:
/// γᵢ = max(floor·max(delta, ‖w‖∞), |wᵢ|), G = γ/mean(γ), w += step·e·G·x / (eps + xᵀ·G·x)
template <Scalar T>
class ProportionateNlms final : public LinearFilter<T> {
  using R = RealOf<T>;
  using LinearFilter<T>::w_;

 public:
  struct Options : NlmsRule {
    double floor = 0;
    double delta = 0;

    void describe(Fields& field) {
      constexpr Guess kFloor = follows::quantity(
          "min(1, 5/inputs)", [](const Survey& s) { return std::min(1.0, 5 / double(s.dim)); });
      NlmsRule::describe(field);
      field("floor", floor, above(0).up_to(1),
            "The least step, as a share of the largest; 1 is NLMS", kFloor);
      field("delta", delta, above(0), "Stands for the largest weight while all are smaller",
            0.01 * follows::kWeight);
    }
  };
  static constexpr About about{"pnlms", "PNLMS", "Proportionate NLMS",
                               "Duttweiler, Proportionate normalized least-mean-squares adaptation "
                               "in echo cancelers, IEEE Trans. Speech Audio Process. 8(5), 2000"};

  ProportionateNlms(Index dim, const Options& options)
      : LinearFilter<T>(dim), options_(options), shares_(dim), direction_(dim) {}

  T update(Input<T> x, T y) override {
    const T estimate = this->estimate(x);
    simd::magnitudes<T>(shares_, w_);
    const R least = R(options_.floor) * std::max(R(options_.delta), simd::peak<R>(shares_));
    const R mean = simd::raise_to<R>(shares_, least) / R(x.size());
    simd::multiply_each<T>(direction_, x, shares_);
    const R energy = simd::dot<R>(as_real(x), as_real(Input<T>(direction_))) / mean;
    simd::add_conjugate<T>(w_, options_.gain(y - estimate, energy) / mean, direction_);
    return estimate;
  }

 private:
  Options options_;
  Vector<R> shares_;
  Vector<T> direction_;
};

}  // namespace kadapt
