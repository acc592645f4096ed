#pragma once

#include "kadapt/parts/expansion.hpp"
#include "kadapt/parts/learner.hpp"

namespace kadapt {

/// The options that every filter on a kernel expansion has.
struct ExpansionOptions {
  Kernel kernel{};
  Index budget = 10'000;

  void describe(Fields& field, Index limit = limits::kCentres) {
    kernel.describe(field);
    field("budget", budget, between(1, double(limit)), "Most centres");
  }
};

/// A filter that predicts f(x) = Σ αᵢ κ(cᵢ, x). A subclass supplies `update`, which starts with
/// `f_.next(x)`.
template <Scalar T>
class KernelFilter : public Learner<T> {
 public:
  /// f is kept up to date at the last `memory` inputs.
  KernelFilter(Index dim, const ExpansionOptions& options, Index memory = 0)
      : f_(dim, options.kernel, options.budget, memory) {}

  void run(const Batch<T>& batch) override {
    for (Index first = 0; first < batch.size(); first += kLookAhead) {
      const Batch<T> block = batch.part(first, kLookAhead);
      f_.look_ahead(block.x);
      Learner<T>::run(block);
    }
  }
  void predict(const Batch<T>& batch) const override { f_.evaluate(batch.x, batch.prediction); }

  Index size() const override { return f_.size(); }
  bool at_budget() const override { return f_.full(); }
  std::vector<T> weights() const override { return {f_.weights().begin(), f_.weights().end()}; }
  void set_weights(Input<T> weights) override { f_.set_weights(weights); }
  Matrix<double> centres() const override { return copy_as<double>(f_.centres().rows()); }
  void state(Archive& archive) override { f_.state(archive); }

  void add_centre(Input<T> centre, T weight) {
    f_.next(centre);
    f_.append(weight);
  }

 protected:
  Expansion<T> f_;
};

/// A kernel filter that moves many weights at each step, and so cannot look ahead. It may use
/// `f_.similarities()` and `f_.free_weights()`.
template <Scalar T>
class SpreadingFilter : public KernelFilter<T> {
 public:
  using KernelFilter<T>::KernelFilter;

  // NOLINTNEXTLINE(bugprone-parent-virtual-call): the plain loop is the point
  void run(const Batch<T>& batch) final { Learner<T>::run(batch); }
};

}  // namespace kadapt
