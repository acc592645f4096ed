#pragma once

#include "kadapt/batch/svm/smo.hpp"

namespace kadapt {

/// A model that predicts weighted sums of kernel values at some of its training rows.
class KernelMachine : public Estimator {
 public:
  explicit KernelMachine(svm::KernelOptions kernel) : kernel_(std::move(kernel)) {}

  Matrix<double> predict(Rows<double> x, const Query& query) const override;
  Findings findings() const override;
  std::string status() const override { return converged_ ? "converged" : "iteration limit"; }
  void state(Archive& archive, Index dim) override;

 protected:
  /// Fixes gamma, and returns the kernel values of all the rows.
  svm::Gram begin_fit(const Training& training);
  /// Makes a training row a support vector, of the latest group, with these weights.
  void keep(const Training& training, Index row, Input<double> weights);
  /// For each row: the sums of each group of support vectors, one after another.
  Matrix<double> group_sums(Rows<double> x) const;
  void note(const svm::DualSolution& solution);

  /// A row for each support vector.
  Matrix<double> weights_;
  /// Where each group's support vectors end.
  std::vector<Index> group_ends_;
  Vector<double> intercepts_;

 private:
  svm::KernelOptions kernel_;
  double gamma_ = 0;
  std::vector<Index> support_;
  Matrix<double> vectors_;
  Vector<double> iterations_;
  bool converged_ = true;
};

/// The support vector classifier, one class against another, as in LIBSVM. A row's weight
/// multiplies its C.
class Svc final : public KernelMachine {
 public:
  struct Options {
    svm::KernelOptions kernel;
    svm::SolverOptions solver;
    double c = 1;
    std::string class_weight = "none";

    void describe(Fields& field);
  };

  explicit Svc(const Options& options) : KernelMachine(options.kernel), options_(options) {}

  void fit(const Training& training) override;
  /// Decisions are for each pair of classes in turn, and positive for the first of the pair.
  Matrix<double> predict(Rows<double> x, const Query& query) const override;
  Findings findings() const override;
  void state(Archive& archive, Index dim) override;

 private:
  std::vector<double> class_weights(const std::vector<std::vector<Index>>& members) const;

  Options options_;
  Vector<double> classes_;
};

/// Support vector regression, with errors within epsilon ignored.
class Svr final : public KernelMachine {
 public:
  struct Options {
    svm::KernelOptions kernel;
    svm::SolverOptions solver;
    double c = 1;
    double epsilon = 0.1;

    void describe(Fields& field);
  };

  explicit Svr(const Options& options) : KernelMachine(options.kernel), options_(options) {}
  void fit(const Training& training) override;

 private:
  Options options_;
};

/// α = (K + alpha·W⁻¹)⁻¹·y, for any number of target columns.
class KernelRidge final : public KernelMachine {
 public:
  static constexpr Index kMostRows = 25'000;
  struct Options {
    svm::KernelOptions kernel{.coef0 = 1};
    double alpha = 1;

    void describe(Fields& field);
  };

  explicit KernelRidge(const Options& options)
      : KernelMachine(options.kernel), alpha_(options.alpha) {}
  void fit(const Training& training) override;

 private:
  double alpha_;
};

}  // namespace kadapt
