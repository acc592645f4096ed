// The exponential that all kernels share.

#if defined(KADAPT_SIMD_EXP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KADAPT_SIMD_EXP_INL
#undef KADAPT_SIMD_EXP_INL
#else
#define KADAPT_SIMD_EXP_INL
#endif

#include "kadapt/simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kadapt::simd::HWY_NAMESPACE {

/// (2ʳ − 1)/r on [−½, ½], highest power first: Chebyshev interpolants, good to a few roundings.
template <Real R>
constexpr auto exp2_coefficients() {
  if constexpr (std::same_as<R, float>) {
    return std::array{1.33813025e-3F, 9.66636852e-3F, 5.55038101e-2F, 2.40223490e-1F,
                      6.93147181e-1F};
  } else {
    return std::array{7.070977866508138e-09,  1.0205905413765595e-07, 1.3215451633221434e-06,
                      1.5252672924850737e-05, 1.5403530424776529e-04, 1.3333558200794592e-03,
                      9.618129107618665e-03,  5.550410866465167e-02,  2.4022650695910075e-01,
                      6.931471805599462e-01};
  }
}

/// t ← 2ᵗ for t below the largest exponent, several vectors in step so that none waits for its own
/// last product. Underflow gives 0.
template <class D, std::size_t kCount>
HWY_INLINE void exp2(D d, std::array<hn::Vec<D>, kCount>& t) {
  using R = hn::TFromD<D>;
  constexpr int kMantissa = std::numeric_limits<R>::digits - 1;
  constexpr auto kCoefficients = exp2_coefficients<R>();
  const hn::RebindToUnsigned<D> bits;
  // Adding this leaves the nearest whole number in the low bits.
  const auto rounder = hn::Set(d, R(3ULL << (kMantissa - 1)));
  const auto lowest = hn::Set(d, R(1 - std::numeric_limits<R>::max_exponent));
  std::array<hn::Vec<D>, kCount> whole;
  std::array<hn::Vec<D>, kCount> sum;
  KADAPT_UNROLL
  for (std::size_t v = 0; v < kCount; ++v) {
    t[v] = hn::Max(t[v], lowest);
    whole[v] = hn::Add(t[v], rounder);
    t[v] = hn::Sub(t[v], hn::Sub(whole[v], rounder));
    sum[v] = hn::Set(d, kCoefficients[0]);
  }
  KADAPT_UNROLL
  for (std::size_t k = 1; k < kCoefficients.size(); ++k) {
    KADAPT_UNROLL
    for (std::size_t v = 0; v < kCount; ++v) {
      sum[v] = hn::MulAdd(sum[v], t[v], hn::Set(d, kCoefficients[k]));
    }
  }
  KADAPT_UNROLL
  for (std::size_t v = 0; v < kCount; ++v) {
    const auto fraction = hn::BitCast(bits, hn::MulAdd(sum[v], t[v], hn::Set(d, R(1))));
    t[v] = hn::BitCast(d, hn::Add(fraction, hn::ShiftLeft<kMantissa>(hn::BitCast(bits, whole[v]))));
  }
}

}  // namespace kadapt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
