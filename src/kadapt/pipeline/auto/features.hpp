#pragma once

#include <functional>

#include "kadapt/pipeline/auto/trial.hpp"

namespace kadapt::search {

/// The features that a candidate's `hybrid` would learn from, at given times.
class Features {
 public:
  /// Sets the candidate's kernel width, and its budget to the landmarks that it gets.
  Features(const Excerpt& excerpt, Candidate& candidate, const Times& times);

  Index count() const { return inputs_.count(); }
  Index parts() const { return targets_.dim(); }
  /// The linear features, of which the first `taps()` have the gain `balance()`; then the kernel's.
  Index taps() const { return taps_; }
  double balance() const { return options_.layout.balance; }
  Index linear() const { return linear_; }
  Index dim() const { return linear_ + nystrom_.size(); }

  /// Calls `take` on consecutive blocks of rows: the features, then the target's parts.
  void each_block(Index first, Index end, const std::function<void(Rows<double>)>& take) const;
  Matrix<double> all() const;
  /// Undoes, for a value fitted to row i, the turn that its target was given.
  std::complex<double> turned_back(Index i, std::complex<double> value) const;

 private:
  template <Scalar T>
  void prepare();

  Matrix<double> inputs_;
  Matrix<double> targets_;
  HybridOptions options_;
  Index taps_;
  Index linear_ = 0;
  Nystrom<double> nystrom_;
  Matrix<double> linear_features_;
  Matrix<double> kernel_inputs_;
  std::vector<std::complex<double>> turns_;
};

}  // namespace kadapt::search
