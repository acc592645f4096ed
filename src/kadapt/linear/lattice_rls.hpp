#pragma once

#include "kadapt/linear/error_rules.hpp"
#include "kadapt/linear/rls.hpp"
#include "kadapt/parts/window_follower.hpp"

namespace kadapt {

/// RLS at a cost linear in the taps: the a-priori lattice with error feedback. Each stage depends
/// on the one before, so this is the one filter that runs on scalars. It works in double precision.
template <Scalar T>
class LatticeRls final : public Learner<T> {
  using W = Wide<T>;

 public:
  using Options = RlsOptions;
  static constexpr About about{"lattice-rls", "LatticeRLS", "RLS in lattice form", kDiniz2008};

  LatticeRls(Index dim, const Options& options);

  T update(Input<T> x, T y) override;
  /// Uses the weights that the lattice, held still, amounts to; for the very next window, the
  /// lattice itself.
  void predict(const Batch<T>& batch) const override;
  Index size() const override { return std::ssize(stages_); }
  std::vector<T> weights() const override;
  void set_weights(Input<T> weights) override;
  void state(Archive& archive) override;

 private:
  struct Stage {
    W forward_gain{};
    W backward_gain{};
    W ladder{};
    /// Of the previous sample: the backward prediction error, and the conversion factor.
    W backward{};
    double conversion = 1;
    double forward_energy = 0;
    double backward_energy = 0;
  };

  /// Passes a sample through the stages without adapting them, and returns the output.
  static W filter(std::span<Stage> stages, W sample);
  /// Row m is the filter on the window that gives stage m's backward error.
  Matrix<W> backward_filters() const;

  Options options_;
  std::vector<Stage> stages_;
  WindowFollower<T> follower_;
};

}  // namespace kadapt
