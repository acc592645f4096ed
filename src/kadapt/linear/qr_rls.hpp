#pragma once

#include "kadapt/linear/error_rules.hpp"
#include "kadapt/linear/rls.hpp"

namespace kadapt {

/// RLS by Givens rotations of the triangular factor of the weighted rows. It gives what `rls`
/// gives, more slowly, and never forms a matrix with the squared condition number. It works in
/// double precision, and takes a complex sample as two real rows.
template <Scalar T>
class QrRls final : public Learner<T> {
 public:
  using Options = RlsOptions;
  static constexpr About about{"qr-rls", "QRRLS", "RLS by QR decomposition", kDiniz2008};

  QrRls(Index dim, const Options& options);

  T update(Input<T> x, T y) override;
  void predict(const Batch<T>& batch) const override {
    simd::dots<T>(batch.x, weights(), batch.prediction);
  }
  Index size() const override { return std::ssize(w_) / kParts<T>; }
  std::vector<T> weights() const override;
  void set_weights(Input<T> weights) override;
  void state(Archive& archive) override;

 private:
  /// Rotates `row_` into the factor, from column `first` on.
  void absorb(Index first);
  void hold_pivots();
  void solve();

  Options options_;
  /// R, and Qᵀ·y as a last column. New rows are weighted up, instead of all old ones down.
  Matrix<double> factor_;
  double weight_ = 1;
  Vector<double> w_;
  double peak_level_ = 0;
  // Scratch
  Matrix<double> parts_;
  Vector<double> row_;
};

}  // namespace kadapt
