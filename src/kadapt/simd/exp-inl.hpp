// The exponential that all kernels share.

#if defined(KADAPT_SIMD_EXP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KADAPT_SIMD_EXP_INL
#undef KADAPT_SIMD_EXP_INL
#else
#define KADAPT_SIMD_EXP_INL
#endif

#include <bit>

#include "kadapt/simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kadapt::simd::HWY_NAMESPACE {

/// 2ʳ on [−½, ½] or, with a table, on an eighth of that; highest power first. They come from
/// Chebyshev interpolants of (2ʳ − 1)/r, and are good to a few roundings.
template <Real R, bool kTable>
constexpr auto exp2_coefficients() {
  if constexpr (std::same_as<R, float>) {
    return std::array{1.33813025e-3F, 9.66636852e-3F, 5.55038101e-2F,
                      2.40223490e-1F, 6.93147181e-1F, 1.0F};
  } else if constexpr (kTable) {
    return std::array{1.5404304756476821e-04,
                      1.3334451887507994e-03,
                      9.6181290962851929e-03,
                      5.5504108533901385e-02,
                      2.4022650695910316e-01,
                      6.9314718055997371e-01,
                      1.0};
  } else {
    return std::array{7.070977866508138e-09,
                      1.0205905413765595e-07,
                      1.3215451633221434e-06,
                      1.5252672924850737e-05,
                      1.5403530424776529e-04,
                      1.3333558200794592e-03,
                      9.618129107618665e-03,
                      5.550410866465167e-02,
                      2.4022650695910075e-01,
                      6.931471805599462e-01,
                      1.0};
  }
}

/// The bits of 2^(i/8), less those that i adds when it is shifted into place with the exponent.
inline constexpr auto kEighths = [] {
  constexpr std::array kPowers{1.0,
                               1.0905077326652577,
                               1.189207115002721,
                               1.2968395546510096,
                               1.4142135623730951,
                               1.5422108254079407,
                               1.681792830507429,
                               1.8340080864093424};
  std::array<std::uint64_t, 8> bits{};
  for (std::uint64_t i = 0; i < 8; ++i)
    bits[i] = std::bit_cast<std::uint64_t>(kPowers[i]) - (i << 49);
  return bits;
}();

/// t ← 2ᵗ for t below the largest exponent, several vectors in step so that none waits for its own
/// last product. Underflow gives 0. Where a register holds eight doubles, a table saves four terms.
template <class D, std::size_t kCount>
HWY_INLINE void exp2(D d, std::array<hn::Vec<D>, kCount>& t) {
  using R = hn::TFromD<D>;
  constexpr bool kTable = std::same_as<R, double> && hn::MaxLanes(D()) == kEighths.size();
  constexpr int kShift = std::numeric_limits<R>::digits - (kTable ? 4 : 1);
  constexpr auto kCoefficients = exp2_coefficients<R, kTable>();
  const hn::RebindToUnsigned<D> bits;
  // Adding this leaves the nearest whole number, or number of eighths, in the low bits.
  const auto rounder = hn::Set(d, R(3ULL << (kShift - 1)));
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
    const auto steps = hn::BitCast(bits, whole[v]);
    const auto exponent = hn::ShiftLeft<kShift>(steps);
    if constexpr (kTable) {
      const auto eighth = hn::IndicesFromVec(bits, hn::And(steps, hn::Set(bits, 7)));
      const auto power = hn::TableLookupLanes(hn::LoadU(bits, kEighths.data()), eighth);
      t[v] = hn::Mul(sum[v], hn::BitCast(d, hn::Add(power, exponent)));
    } else {
      t[v] = hn::BitCast(d, hn::Add(hn::BitCast(bits, sum[v]), exponent));
    }
  }
}

}  // namespace kadapt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
