#pragma once

#include "kadapt/kernel/coherence.hpp"
#include "kadapt/kernel/kapa.hpp"
#include "kadapt/parts/kernel_window.hpp"
#include "kadapt/parts/largest.hpp"

namespace kadapt {

inline void describe_select(Fields& field, Index& select) {
  field("select", select, between(1, 64), "Centres that each sample changes");
}

struct PhypassOptions : CoherenceOptions {
  Index order = 3;
  Index select = 2;

  PhypassOptions() { step = 0.3; }
  void describe(Fields& field) {
    CoherenceOptions::describe(field, limits::kMatrixSide);
    describe_order(field, order);
    describe_select(field, select);
  }
};

/// Each sample of the window is projected along the span of its few most similar centres; the
/// projections are summed into v, and the step along v is extrapolated.
template <Scalar T>
class Phypass final : public SpreadingFilter<T> {
  using R = RealOf<T>;
  using KernelFilter<T>::f_;

 public:
  using Options = PhypassOptions;
  static constexpr About about{
      "phypass", "PHYPASS", "Parallel hyperslab projection along affine subspaces",
      "Takizawa, Yukawa, An efficient data-reusing kernel adaptive filtering algorithm based on "
      "parallel hyperslab projection along affine subspace, IEEE ICASSP, 2013"};

  Phypass(Index dim, const Options& options)
      : SpreadingFilter<T>(dim, options), options_(options), h_(f_, options.order) {}

  T update(Input<T> x, T y) override {
    const T estimate = f_.next(x);
    const Index fresh = f_.size() == 0 || f_.coherence() < options_.coherence ? f_.admit(T{}) : -1;
    if (fresh >= 0) note_centre(fresh, f_.similarities());
    h_.push(f_, x, y, fresh);
    h_.errors(f_, errors_);

    support_.clear();
    v_.clear();
    R squared_steps = 0;
    for (Index j = 0; j < h_.size(); ++j) squared_steps += add_projection(h_[j], errors_[j]);
    R squared_length = 0;
    for (std::size_t a = 0; a < v_.size(); ++a) {
      for (std::size_t b = 0; b < v_.size(); ++b) {
        squared_length +=
            std::real(times(conjugate(v_[a]), v_[b])) * gram_[support_[a]][support_[b]];
      }
    }
    // Projections that cancel, as noise on a repeated input makes them, would extrapolate without
    // bound.
    const R rate =
        R(options_.step) * std::min(ratio(squared_steps, squared_length), R(kMostExtrapolation));
    for (std::size_t a = 0; a < v_.size(); ++a) f_.free_weights()[support_[a]] += rate * v_[a];
    return estimate;
  }

  void state(Archive& archive) override {
    KernelFilter<T>::state(archive);
    h_.state(archive, f_);
    for (Index i = 0; i < f_.size() && archive.loading(); ++i) {
      f_.centres().similarities(f_.centres()[i], values_);
      note_centre(i, values_);
    }
  }

 private:
  static constexpr double kMostExtrapolation = 30;

  /// Adds β·(K_SS)⁻¹·h to v, and returns that step's squared length.
  R add_projection(Input<R> similarities, T error) {
    const std::size_t first = support_.size();
    values_.assign(similarities.begin(), similarities.end());
    take_largest<R>(values_, options_.select, support_);
    const Input<Index> chosen = Input<Index>(support_).subspan(first);
    values_.clear();
    for (const Index i : chosen) values_.push_back(similarities[i]);
    system_.solve([&](Index i, Index j) { return gram_[chosen[i]][chosen[j]]; }, 0, values_);
    R reach = 0;
    for (std::size_t i = 0; i < chosen.size(); ++i) reach += values_[i] * similarities[chosen[i]];
    // A sample whose centres have all been given up is out of reach.
    const T beta = reach > R(1e-3) ? error / reach : T{};
    for (const R value : values_) v_.push_back(beta * value);
    return squared(beta) * reach;
  }

  void note_centre(Index i, Input<R> similarities) {
    gram_.resize(f_.size(), f_.size());
    for (Index j = 0; j < f_.size(); ++j) gram_[i][j] = gram_[j][i] = similarities[j];
  }

  Options options_;
  KernelWindow<T> h_;
  Matrix<R> gram_;
  // Scratch
  SmallSystem<R> system_;
  Vector<T> errors_;
  Vector<R> values_;
  std::vector<Index> support_;
  Vector<T> v_;
};

}  // namespace kadapt
