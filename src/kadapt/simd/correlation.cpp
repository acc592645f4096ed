#include "kadapt/simd/correlation.hpp"

#include "kadapt/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kadapt/simd/correlation.cpp"
#include <hwy/foreach_target.h>
// Compiled once per instruction set from here on.
#include "kadapt/simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kadapt::simd::HWY_NAMESPACE {
namespace {

/// Products of rows `kFirst` … `kLast` of a group with themselves and with all rows before them.
template <Scalar T, class L, Index kFirst, Index kLast>
HWY_INLINE void product_rows(const Rows<T>& x, T* products) {
  std::array<std::array<DotSum<T, L>, kLast + 1>, kLast + 1> sums{};
  const auto take = [&](Index at, const auto& prepare) HWY_ATTR {
    std::array<typename L::V, kLast + 1> values;
    KADAPT_UNROLL
    for (Index j = 0; j <= kLast; ++j) values[j] = prepare(L::load(x.data + j * x.stride + at));
    KADAPT_UNROLL
    for (Index j = kFirst; j <= kLast; ++j) {
      KADAPT_UNROLL
      for (Index k = 0; k <= j; ++k) sums[j][k].add(values[j - k], values[j]);
    }
  };
  Index i = 0;
  for (; i + L::kSize <= x.dim; i += L::kSize) take(i, [](auto v) HWY_ATTR { return v; });
  if (i < x.dim)
    take(x.dim - L::kSize, [&](auto v) HWY_ATTR { return L::keep_last(v, x.dim - i); });
  KADAPT_UNROLL
  for (Index j = kFirst; j <= kLast; ++j) {
    KADAPT_UNROLL
    for (Index k = 0; k <= j; ++k) {
      products[j * kLagProducts + k] = sums[j][k].template total<true>();
    }
  }
}

/// A running sum of signal[t]·conj(signal[t + k]), for every k at once.
template <Scalar T>
struct LagSum {
  using L = Lanes<T, std::min(kWidth<T>, kLagProducts)>;
  static constexpr Index kVectors = kLagProducts / L::kSize;

  std::array<ScaledSum<T, L>, kVectors> sums;

  HWY_INLINE void take(const T* at) {
    KADAPT_UNROLL
    for (Index v = 0; v < kVectors; ++v) sums[v].add(*at, L::load(at + v * L::kSize));
  }
  HWY_INLINE void merge(const LagSum& other) {
    KADAPT_UNROLL
    for (Index v = 0; v < kVectors; ++v) sums[v].merge(other.sums[v]);
  }
  template <bool kAdd>
  HWY_INLINE void write(T* to) const {
    KADAPT_UNROLL
    for (Index v = 0; v < kVectors; ++v) {
      const auto sum = sums[v].template value<true>();
      L::store(kAdd ? L::add(sum, L::load(to + v * L::kSize)) : sum, to + v * L::kSize);
    }
  }
};

}  // namespace

template <Scalar T>
HWY_FLATTEN void group_products(const Rows<T>& x, T* products) {
  with_widest<T>(x.dim, [&](auto lanes) HWY_ATTR {
    using L = decltype(lanes);
    for (Index j = 0; j + 4 <= x.count; j += 4) {
      if constexpr (Real<T>) {
        product_rows<T, L, 0, 3>(x.rows(j, 4), products + j * kLagProducts);
      } else {  // twice the sums would not fit the registers
        product_rows<T, L, 0, 2>(x.rows(j, 4), products + j * kLagProducts);
        product_rows<T, L, 3, 3>(x.rows(j, 4), products + j * kLagProducts);
      }
    }
  });
}

// Within a run of at most `dim` rows, a window is what remains of the run's first window plus what
// has arrived since: a sum towards the past and a sum towards the present.
template <Scalar T>
HWY_FLATTEN void sliding_products(const Rows<T>& x, T* products) {
  const Index n = x.dim;
  for (Index first = 0; first < x.count; first += n) {
    const Index count = std::min(n, x.count - first);
    const T* newest = x.data - first;
    T* out = products + first * kLagProducts;

    LagSum<T> remaining{};
    LagSum<T> other{};
    Index t = 0;
    for (; t + 2 <= n - count; t += 2) {
      remaining.take(newest + t);
      other.take(newest + t + 1);
    }
    remaining.merge(other);
    for (; t < n - count; ++t) remaining.take(newest + t);
    for (; t < n; ++t) {
      remaining.take(newest + t);
      remaining.template write<false>(out + (n - 1 - t) * kLagProducts);
    }

    LagSum<T> arrived{};
    for (Index j = 1; j < count; ++j) {
      arrived.take(newest - j);
      arrived.template write<true>(out + j * kLagProducts);
    }
  }
}

}  // namespace kadapt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kadapt::simd {

template <Scalar T>
void group_products(const Rows<T>& x, T* products) {
  KADAPT_DISPATCH(group_products<T>)(x, products);
}
KADAPT_INSTANTIATE_SCALAR(group_products);

template <Scalar T>
void sliding_products(const Rows<T>& x, T* products) {
  KADAPT_DISPATCH(sliding_products<T>)(x, products);
}
KADAPT_INSTANTIATE_SCALAR(sliding_products);

}  // namespace kadapt::simd
#endif
