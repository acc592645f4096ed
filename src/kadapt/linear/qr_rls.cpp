#include "kadapt/linear/qr_rls.hpp"

namespace kadapt {

template <Scalar T>
QrRls<T>::QrRls(Index dim, const Options& options)
    : options_(options), w_(dim * kParts<T>), row_(w_.size() + 1) {
  require_within_limit("inputs to a least-squares filter", dim, limits::kMatrixSide);
  factor_.resize(std::ssize(w_), std::ssize(row_));
  for (Index i = 0; i < factor_.count(); ++i) factor_[i][i] = std::sqrt(options.reg);
}

template <Scalar T>
T QrRls<T>::update(Input<T> x, T y) {
  const Rows<double> rows = real_rows(as_row(x), parts_);
  T estimate{};
  for (Index p = 0; p < rows.count; ++p)
    as_real(Output<T>(&estimate, 1))[p] = RealOf<T>(simd::dot<double>(rows[p], w_));
  const double energy = simd::energy<double>(rows[0]);
  if (energy == 0) return estimate;

  weight_ /= std::sqrt(options_.forget);
  for (Index p = 0; p < rows.count; ++p) {
    *std::ranges::copy(rows[p], row_.begin()).out = p == 0 ? std::real(y) : std::imag(y);
    simd::scale<double>(row_, weight_);
    absorb(0);
  }
  solve();
  peak_level_ = std::max(peak_level_, energy / double(rows.dim));
  if (options_.forget < 1) hold_pivots();
  if (weight_ > 1e10) {
    for (Index i = 0; i < factor_.count(); ++i) simd::scale<double>(factor_[i], 1 / weight_);
    weight_ = 1;
  }
  return estimate;
}

template <Scalar T>
void QrRls<T>::absorb(Index first) {
  for (Index i = first; i < factor_.count(); ++i) {
    const double reciprocal = 1 / std::sqrt(squared(factor_[i][i]) + squared(row_[i]));
    simd::rotate<double>(factor_[i].subspan(i), Output<double>(row_).subspan(i),
                         factor_[i][i] * reciprocal, row_[i] * reciprocal);
  }
}

// A direction that the input does not excite would be forgotten altogether. Observing its weight
// at its present value restores the pivot and changes no weight.
template <Scalar T>
void QrRls<T>::hold_pivots() {
  const double least =
      options_.on_features ? options_.reg / 2 : std::min(options_.reg / 10, 1e-5 * peak_level_);
  for (Index i = 0; i < factor_.count(); ++i) {
    if (squared(factor_[i][i]) >= least * squared(weight_)) continue;
    std::ranges::fill(row_, 0);
    row_[i] = std::sqrt(3 * least) * weight_;
    row_.back() = row_[i] * w_[i];
    absorb(i);
  }
}

template <Scalar T>
void QrRls<T>::solve() {
  for (Index i = factor_.count() - 1; i >= 0; --i) {
    const double known =
        simd::dot<double>(Input<double>(w_).subspan(i + 1), factor_[i].subspan(i + 1));
    w_[i] = (factor_[i].back() - known) * (1 / factor_[i][i]);
  }
}

template <Scalar T>
std::vector<T> QrRls<T>::weights() const {
  std::vector<T> weights(size());
  std::ranges::copy(w_, as_real(Output<T>(weights)).begin());
  return weights;
}

template <Scalar T>
void QrRls<T>::set_weights(Input<T> weights) {
  std::ranges::copy(as_real(weights), w_.begin());
  for (Index i = 0; i < factor_.count(); ++i) {
    factor_[i].back() = simd::dot<double>(Input<double>(w_).subspan(i), factor_[i].subspan(i));
  }
}

template <Scalar T>
void QrRls<T>::state(Archive& archive) {
  archive("weights", w_);
  archive("factor", factor_);
  archive("row weight", weight_);
  archive("peak level", peak_level_);
}

KADAPT_INSTANTIATE(QrRls);

}  // namespace kadapt
