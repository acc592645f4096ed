#include "kadapt/parts/kernel_window.hpp"

#include "kadapt/simd/vectors.hpp"

namespace kadapt {

template <Scalar T>
void KernelWindow<T>::push(const Expansion<T>& f, Input<T> x, T y, Index changed) {
  const Index place = ring_.advance();
  inputs_.put(place, as_real(x));
  targets_[place] = y;
  values_.resize(values_.count(), f.size());
  if (changed >= 0) {
    inputs_.similarities(f.centres()[changed], column_);
    for (Index j = 0; j < size(); ++j) values_[j][changed] = column_[j];
  }
  std::ranges::copy(f.similarities(), values_[place].begin());
}

template <Scalar T>
void KernelWindow<T>::errors(const Expansion<T>& f, Vector<T>& errors) const {
  errors.resize(size());
  for (Index j = 0; j < size(); ++j)
    errors[j] = targets_[j] - simd::weighted_sum<T>(values_[j], f.weights());
}

template <Scalar T>
void KernelWindow<T>::state(Archive& archive, const Expansion<T>& f) {
  ring_.state(archive);
  inputs_.state(archive, size());
  Archive::require(inputs_.size() == size(), "window");
  archive("targets", targets_);
  values_.resize(values_.count(), f.size());
  for (Index j = 0; j < size() && archive.loading(); ++j) {
    f.centres().similarities(inputs_[j], column_);
    std::ranges::copy(column_, values_[j].begin());
  }
}

KADAPT_INSTANTIATE(KernelWindow);

}  // namespace kadapt
