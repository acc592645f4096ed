#pragma once

#include "kadapt/parts/learner.hpp"
#include "kadapt/parts/multi_expansion.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt {

inline void describe_widths(Fields& field, std::vector<double>& sigmas) {
  field("sigmas", sigmas, between(1e-150, 1e150), "Widths of the Gaussian kernels",
        follows::kTrialWidth);
}

struct MultikernelOptions {
  double step = 0.5;
  std::vector<double> sigmas{0.6, 1, 1.7};
  Index budget = 1000;

  void describe(Fields& field) {
    field("step", step, above(0).below(2), "Learning rate");
    describe_widths(field, sigmas);
    field("budget", budget, between(1, limits::kCentres), "Most centres");
  }
};

/// A filter that predicts Σₚ ψₚ·fₚ(x) over several widths. Its weights are listed width by width.
template <Scalar T>
class MultikernelFilter : public Learner<T> {
 public:
  MultikernelFilter(Index dim, const MultikernelOptions& options, RealOf<T> share)
      : f_(dim, options.sigmas, options.budget),
        shares_(f_.widths(), share),
        values_(f_.widths()) {}

  void predict(const Batch<T>& batch) const override {
    Vector<T> values(f_.widths());
    for (Index i = 0; i < batch.size(); ++i) {
      f_.evaluate(batch.x[i], values);
      batch.prediction[i] = simd::weighted_sum<T>(shares_, values);
    }
  }

  Index size() const override { return f_.size(); }
  bool at_budget() const override { return f_.full(); }
  Matrix<double> centres() const override { return copy_as<double>(f_.centres().rows()); }
  std::vector<T> weights() const override {
    std::vector<T> all(f_.widths() * size());
    convert<T, T>({all.data(), f_.widths(), size()}, f_.weights());
    return all;
  }
  void set_weights(Input<T> weights) override {
    convert<T, T>(f_.weights(), {weights.data(), f_.widths(), size()});
  }
  void state(Archive& archive) override { f_.state(archive); }

 protected:
  T next(Input<T> x) {
    f_.next(x, values_);
    return simd::weighted_sum<T>(shares_, values_);
  }

  MultiExpansion<T> f_;
  Vector<RealOf<T>> shares_;  // ψ
  Vector<T> values_;          // fₚ at the current sample
};

struct MknlmsOptions : MultikernelOptions {
  double coherence = 0.96;
  double eps = 0.01;

  void describe(Fields& field) {
    MultikernelOptions::describe(field);
    field("coherence", coherence, between(0, 1),
          "An input more similar than this to a centre is not added");
    field("eps", eps, at_least(0), "Guard in the normalisation");
  }
};

/// KNLMS on the kernel values M of every width at once: A += step·e·M / (eps + ‖M‖²)
template <Scalar T>
class Mknlms final : public MultikernelFilter<T> {
  using R = RealOf<T>;
  using MultikernelFilter<T>::f_;

 public:
  using Options = MknlmsOptions;
  static constexpr About about{"mknlms", "MKNLMS", "Multikernel normalised LMS",
                               "Yukawa, Multikernel adaptive filtering, IEEE TSP 60(9), 2012"};

  Mknlms(Index dim, const Options& options)
      : MultikernelFilter<T>(dim, options, 1),
        options_(options),
        widest_(std::ranges::max_element(options.sigmas) - options.sigmas.begin()) {}

  T update(Input<T> x, T y) override {
    const T estimate = this->next(x);
    if (simd::peak<R>(f_.similarities()[widest_]) <= options_.coherence) f_.admit(false);
    R energy = R(options_.eps);
    for (Index p = 0; p < f_.widths(); ++p) energy += simd::energy<R>(f_.similarities()[p]);
    const T gain = ratio(R(options_.step), energy) * (y - estimate);
    for (Index p = 0; p < f_.widths(); ++p)
      simd::add_weighted<T>(f_.weights()[p], gain, f_.similarities()[p]);
    return estimate;
  }

 private:
  Options options_;
  Index widest_;
};

struct MxklmsOptions : MultikernelOptions {
  double meta_step = 0;

  MxklmsOptions() {
    step = 0.8;
    budget = 5000;
  }
  void describe(Fields& field) {
    MultikernelOptions::describe(field);
    field("meta-step", meta_step, at_least(0), "Learning rate of the gates",
          0.3 * follows::kInverseTargetPower);
  }
};

/// KLMS at several widths, mixed by the softmax ψ of gates v that descend the squared error.
template <Scalar T>
class Mxklms final : public MultikernelFilter<T> {
  using R = RealOf<T>;
  using MultikernelFilter<T>::f_;
  using MultikernelFilter<T>::shares_;

 public:
  using Options = MxklmsOptions;
  static constexpr About about{
      "mxklms", "MXKLMS", "Mixture kernel LMS",
      "Pokharel, Seth, Príncipe, Mixture kernel least mean square, IJCNN, 2013"};

  Mxklms(Index dim, const Options& options)
      : MultikernelFilter<T>(dim, options, 1 / R(options.sigmas.size())),
        options_(options),
        gates_(f_.widths()) {}

  T update(Input<T> x, T y) override {
    const T estimate = this->next(x);
    const T error = y - estimate;
    for (Index p = 0; p < f_.widths(); ++p) {
      gates_[p] += R(2 * options_.meta_step) * shares_[p] *
                   std::real(conjugate(error) * (this->values_[p] - estimate));
    }
    share_out();
    const Index centre = f_.admit(true);
    for (Index p = 0; p < f_.widths(); ++p)
      f_.weights()[p][centre] += R(options_.step) * shares_[p] * error;
    return estimate;
  }

  void state(Archive& archive) override {
    MultikernelFilter<T>::state(archive);
    archive("gates", gates_);
    share_out();
  }

 private:
  void share_out() {
    const R top = std::ranges::max(gates_);
    R total = 0;
    for (Index p = 0; p < f_.widths(); ++p) total += shares_[p] = std::exp(gates_[p] - top);
    for (R& share : shares_) share /= total;
  }

  Options options_;
  Vector<R> gates_;
};

}  // namespace kadapt
