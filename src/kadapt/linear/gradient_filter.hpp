#pragma once

#include <array>

#include "kadapt/linear/linear_filter.hpp"
#include "kadapt/simd/correlation.hpp"

namespace kadapt {

/// The inner products of each row of a batch with itself and the rows just before it.
template <Scalar T>
class RowProducts {
 public:
  static constexpr Index kMostRows = 256;

  /// Returns how many consecutive rows can be taken as a group: 8 or 4, or 0 where that would be
  /// slower than taking them singly.
  Index compute(Rows<T> x, bool needs_energy);
  const T* row(Index j) const { return &products_[j * simd::kLagProducts]; }

 private:
  Vector<T> signal_;
  Vector<T> products_;
};

/// Whether a rule's gain is proportional to the error. The last step's share can then be taken off
/// afterwards, which shortens the time that each row waits for the one before.
template <class Rule>
inline constexpr bool kProportional = false;

/// The rules w += gain·conj(x), where the gain depends on the error and the input's energy alone.
///
/// A Rule is the filter's options, with `about`, `kNormalised` and `gain(error, energy)`. Within a
/// group of rows the weights stand still, and each estimate is corrected for the steps before it
/// through the rows' inner products: the same result, with far fewer passes over the weights.
template <Scalar T, class Rule>
class GradientFilter final : public LinearFilter<T> {
  using LinearFilter<T>::w_;

 public:
  using Options = Rule;
  static constexpr About about = Rule::about;

  GradientFilter(Index dim, const Rule& rule) : LinearFilter<T>(dim), rule_(rule) {}

  T update(Input<T> x, T y) override {
    const T estimate = this->estimate(x);
    const RealOf<T> energy = Rule::kNormalised ? simd::energy<T>(x) : 0;
    simd::add_conjugate<T>(w_, rule_.gain(y - estimate, energy), x);
    return estimate;
  }

  void run(const Batch<T>& whole) override {
    for (Index first = 0; first < whole.size(); first += RowProducts<T>::kMostRows) {
      const Batch<T> batch = whole.part(first, RowProducts<T>::kMostRows);
      const Index group = products_.compute(batch.x, Rule::kNormalised);
      Index done = 0;
      if (group == 8) done = run_groups<8>(batch);
      if (group == 4) done = run_groups<4>(batch);
      for (; done < batch.size(); ++done)
        batch.prediction[done] = update(batch.x[done], batch.y[done]);
    }
  }

 private:
  template <Index kGroup>
  Index run_groups(const Batch<T>& batch) {
    const Rule rule = rule_;  // a copy cannot alias the predictions, so it stays in registers
    Index first = 0;
    for (; first + kGroup <= batch.size(); first += kGroup) {
      const Rows<T> x = batch.x.rows(first, kGroup);
      std::array<T, kGroup> stale;
      std::array<T, kGroup> gains;
      simd::dots<T>(x, w_, stale);
#pragma GCC unroll 8
      for (Index j = 0; j < kGroup; ++j) {
        const T* products = products_.row(first + j);
        const RealOf<T> energy = std::real(products[0]);
        T estimate = stale[j];
#pragma GCC unroll 8
        for (Index i = 0; i + 1 < j; ++i) estimate += times(gains[i], products[j - i]);
        const T y = batch.y[first + j];
        const T latest = j > 0 ? times(gains[j - 1], products[1]) : T{};
        if constexpr (kProportional<Rule>) {
          gains[j] = rule.gain(y - estimate, energy);
          if (j > 0) gains[j] -= times(gains[j - 1], rule.gain(products[1], energy));
        } else {
          gains[j] = rule.gain(y - (estimate + latest), energy);
        }
        batch.prediction[first + j] = estimate + latest;
      }
      simd::add_conjugate_rows<T>(w_, gains, x);
    }
    return first;
  }

  Rule rule_;
  RowProducts<T> products_;
};

}  // namespace kadapt
