#pragma once

#include "kadapt/batch/estimator.hpp"
#include "kadapt/parts/kernel.hpp"

namespace kadapt::svm {

/// A kernel, under scikit-learn's names.
struct KernelOptions {
  enum class Kind { linear, poly, rbf, sigmoid, precomputed };

  Kind kind = Kind::rbf;
  std::string gamma = "scale";
  Index degree = 3;
  double coef0 = 0;

  void describe(Fields& field);
  bool precomputed() const { return kind == Kind::precomputed; }
  /// The value of gamma for these training rows.
  double gamma_for(Rows<double> x) const;
  Kernel with_gamma(double value) const;
};

/// Kernel values between some rows of the training set: computed, or looked up if the rows are
/// those of a precomputed Gram matrix.
class Gram {
 public:
  Gram(Rows<double> x, std::vector<Index> members, const Kernel& kernel, bool precomputed);

  Index size() const { return std::ssize(members_); }
  Gram subset(Input<Index> positions) const;

  double diagonal(Index i) const;
  /// Rows from `first` on, each against every member. The rows of `out` are padded.
  void tabulate(Index first, Grid<double> out) const;
  /// sums += Σₖ weightsₖ·(row positionsₖ), across threads.
  void add_rows(Input<Index> positions, Input<double> weights, Output<double> sums) const;

 private:
  Rows<double> x_;
  std::vector<Index> members_;
  Kernel kernel_;
  bool precomputed_;
  Matrix<double> rows_;
  Matrix<double> columns_;
};

/// sums = weightsᵀ·κ(centres, columns): a row for each column of `weights`, padded.
void sum_kernels(const Kernel& kernel, Rows<double> centres, Rows<double> weights,
                 Rows<double> columns, Grid<double> sums);

}  // namespace kadapt::svm
