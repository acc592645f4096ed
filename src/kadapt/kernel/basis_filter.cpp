#include "kadapt/kernel/basis_filter.hpp"

#include "kadapt/simd/vectors.hpp"

namespace kadapt {

template <Scalar T>
void BasisFilter<T>::predict(const Batch<T>& batch) const {
  Matrix<Wide<T>> rows;
  Vector<Wide<T>> values(batch.size());
  evaluate_expansion<Wide<T>>(basis().centres(), alpha(), converted<Wide<T>, T>(batch.x, rows),
                              values);
  convert<T, Wide<T>>(as_row(batch.prediction), as_row(Input<Wide<T>>(values)));
}

template <Scalar T>
std::vector<T> BasisFilter<T>::weights() const {
  std::vector<T> narrow;
  for (const Wide<T> weight : alpha()) narrow.emplace_back(weight);
  return narrow;
}

template <Scalar T>
void BasisFilter<T>::set_weights(Input<T> weights) {
  std::ranges::copy(weights, whitened_weights().begin());
  basis().factor().multiply_upper(whitened_weights());
}

template <Scalar T>
Index BasisFilter<T>::least_useful(Basis<double>& basis, Input<double> z, double squared_pivot,
                                   Input<Wide<T>> w) {
  const Index m = basis.size();
  const Wide<T> newest = w[m] / std::sqrt(squared_pivot);
  alpha_.assign(w.begin(), w.begin() + m);
  simd::add_weighted<Wide<T>>(alpha_, -newest, z.first(m));
  basis.factor().solve_upper(alpha_);
  a_.assign(z.begin(), z.begin() + m);
  basis.factor().solve_upper(a_);

  const Input<double> diagonal = basis.inverse_diagonal();
  scores_.resize(m + 1);
  for (Index i = 0; i < m; ++i)
    scores_[i] = squared(alpha_[i]) / squared(diagonal[i] + squared(a_[i]) * (1 / squared_pivot));
  scores_[m] = squared(newest * squared_pivot);
  return simd::argmin<double>(scores_);
}

template <Scalar T>
Vector<Wide<T>> BasisFilter<T>::alpha() const {
  const Input<Wide<T>> w = const_cast<BasisFilter&>(*this).whitened_weights();  // only read
  Vector<Wide<T>> alpha(w.begin(), w.end());
  basis().factor().solve_upper(alpha);
  return alpha;
}

KADAPT_INSTANTIATE(BasisFilter);

}  // namespace kadapt
