#pragma once

#include "kadapt/kernel/multikernel.hpp"
#include "kadapt/kernel/phypass.hpp"

namespace kadapt {

struct L2KlmsOptions : MultikernelOptions {
  std::vector<double> coherences{0.9};
  double threshold = 0.1;
  Index select = 4;
  double reg = 0;
  double jitter = 0.05;
  double eps = 0;
  double margin = 0;
  double base_sigma = 0;

  L2KlmsOptions() {
    step = 0.3;
    sigmas = {1.4, 0.9, 0.6};
  }
  void describe(Fields& field);
};

/// Each centre has a Gaussian density of its own width, and steps are projections in L², along the
/// few centres nearest the input. Finer widths are added only where the error is large. Centres and
/// weights are listed width by width, the weights for Gaussians of height 1.
template <Scalar T>
class L2Klms final : public Learner<T> {
  using R = RealOf<T>;

 public:
  using Options = L2KlmsOptions;
  static constexpr About about{
      "l2-klms", "L2KLMS", "Multikernel projections in L² space",
      "Ohnishi, Yukawa, Online learning in L2 space with multiple Gaussian kernels, EUSIPCO, 2017"};

  L2Klms(Index dim, const Options& options);

  T update(Input<T> x, T y) override;
  void predict(const Batch<T>& batch) const override;

  Index size() const override { return std::ssize(levels_by_age_); }
  bool at_budget() const override { return size() >= options_.budget; }
  std::vector<T> weights() const override;
  void set_weights(Input<T> weights) override;
  Matrix<double> centres() const override;
  void state(Archive& archive) override;

 private:
  /// The density N(r, variance), over that of the first width at 0: this keeps it in range in any
  /// dimension.
  double density(double squared_distance, double variance) const;
  /// The L² product of centres of widths p and q.
  double product(double squared_distance, Index p, Index q) const;
  /// The width at which the input is to be admitted, or -1.
  Index level_for(T error, T estimate);
  void project(T error);

  Options options_;
  double dim_;
  double unit_;  // the density that the others are measured in
  std::vector<Expansion<T>> levels_;
  std::vector<Index> levels_by_age_;
  // Scratch
  Vector<R> scores_;
  std::vector<Index> chosen_;
  std::vector<std::pair<Index, Index>> members_;  // level and centre
  Vector<double> h_;
  Vector<double> z_;
  SmallSystem<double> system_;
};

}  // namespace kadapt
