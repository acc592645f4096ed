#pragma once

#include "kadapt/kernel/kernel_filter.hpp"
#include "kadapt/parts/basis.hpp"

namespace kadapt {

/// The kernel RLS filters. Each keeps a Cholesky factor L in place of an inverse matrix, which
/// would drift, and predicts wᵀz with z = L⁻¹·k. They work in double precision whatever T is.
template <Scalar T>
class BasisFilter : public Learner<T> {
 public:
  explicit BasisFilter(Index budget) : budget_(budget) {}

  void predict(const Batch<T>& batch) const override;
  Index size() const override { return basis().size(); }
  bool at_budget() const override { return size() >= budget_; }
  /// α = L⁻ᵀ·w
  std::vector<T> weights() const override;
  void set_weights(Input<T> weights) override;
  Matrix<double> centres() const override { return Matrix<double>(basis().centres().rows()); }

 protected:
  virtual const Basis<double>& basis() const = 0;
  virtual Output<Wide<T>> whitened_weights() = 0;

  /// The rows in double precision and as real values, until the next call.
  Rows<double> widened(Rows<T> x) { return converted<double, RealOf<T>>(as_real(x), rows_); }

  /// Which centre matters least, by |αᵢ|/Qᵢᵢ, were an input with coordinates z and this squared
  /// pivot to join the basis; `size()` stands for that input. `w` includes its weight.
  Index least_useful(Basis<double>& basis, Input<double> z, double squared_pivot, Input<Wide<T>> w);

  Index budget_;

 private:
  Vector<Wide<T>> alpha() const;

  Matrix<double> rows_;
  Vector<Wide<T>> alpha_;
  Vector<double> a_;
  Vector<double> scores_;
};

}  // namespace kadapt
