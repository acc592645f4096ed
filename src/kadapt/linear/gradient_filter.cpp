#include "kadapt/linear/gradient_filter.hpp"

namespace kadapt {

template <Scalar T>
Index RowProducts<T>::compute(Rows<T> x, bool needs_energy) {
  constexpr Index kFewestSliding = 16;
  if (x.count < 4) return 0;
  products_.resize(kMostRows * simd::kLagProducts);
  if (x.sliding() && x.count >= kFewestSliding) {
    const T* newest = x[x.count - 1].data();
    signal_.assign(newest, newest + x.count - 1 + x.dim);
    signal_.resize(signal_.size() + simd::kLagProducts);
    simd::sliding_products<T>({&signal_[x.count - 1], x.count, x.dim, -1}, products_.data());
    return 8;
  }
  // Long unrelated rows hide the wait for each sum by themselves.
  if (x.dim * Index(sizeof(T)) > (needs_energy ? 1024 : 512)) return 0;
  simd::group_products<T>(x, products_.data());
  return 4;
}

KADAPT_INSTANTIATE(RowProducts);

}  // namespace kadapt
