#pragma once

// Included before any Highway header, so that only the targets below are compiled. Vectors of
// unknown length (SVE) are left out: the primitives keep arrays of registers.
#if defined(__x86_64__)
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | (HWY_AVX3 - 1))
#else
#define HWY_DISABLED_TARGETS (HWY_NEON - 1)
#define HWY_COMPILE_ONLY_STATIC
// Or Highway 1.0 asks GCC for the crypto extension, and std::array can then hold no vectors.
#define TOOLCHAIN_MISS_SYS_AUXV_H
#endif

// Its assertions would need its library, and only its headers are used.
#define HWY_IS_DEBUG_BUILD 0

#include <array>
#include <cstddef>

namespace kadapt::simd {

/// Which entry of a dispatch table is called: baseline, SSE4, AVX2 or AVX-512.
extern std::size_t active_level;

}  // namespace kadapt::simd

// HWY_EXPORT does the same, but takes no templates before Highway 1.2.
#define KADAPT_DISPATCH(function)                                                             \
  [] {                                                                                        \
    static constexpr std::array<decltype(&HWY_STATIC_DISPATCH(function)), 4> kTable{          \
        &HWY_STATIC_DISPATCH(function), HWY_CHOOSE_SSE4(function), HWY_CHOOSE_AVX2(function), \
        HWY_CHOOSE_AVX3(function)};                                                           \
    return kTable[active_level];                                                              \
  }()

// Register tiles stay in registers only if their loops are unrolled.
#define KADAPT_UNROLL _Pragma("GCC unroll 32")
