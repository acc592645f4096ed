#pragma once

#include <cstdint>

namespace kadapt {

/// While it lives, this thread treats denormal numbers as 0. A fading signal or a distant centre
/// would otherwise slow some processors a hundredfold.
class FlushDenormals {
 public:
  FlushDenormals() : saved_(mode()) {
    if (changes()) set_mode(saved_ | kFlush);
  }
  ~FlushDenormals() {
    if (changes()) set_mode(saved_);
  }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;

 private:
  bool changes() const { return (saved_ & kFlush) != kFlush; }

#if defined(__x86_64__)
  static constexpr std::uint64_t kFlush = 0x8040;  // MXCSR: flush to zero, denormals are zero
  static std::uint64_t mode() { return __builtin_ia32_stmxcsr(); }
  static void set_mode(std::uint64_t bits) { __builtin_ia32_ldmxcsr(unsigned(bits)); }
#elif defined(__aarch64__)
  static constexpr std::uint64_t kFlush = 1U << 24;  // FPCR: flush to zero
  static std::uint64_t mode() {
    std::uint64_t bits = 0;
    asm volatile("mrs %0, fpcr" : "=r"(bits));
    return bits;
  }
  static void set_mode(std::uint64_t bits) { asm volatile("msr fpcr, %0" : : "r"(bits)); }
#else
  static constexpr std::uint64_t kFlush = 0;
  static std::uint64_t mode() { return 0; }
  static void set_mode(std::uint64_t /*bits*/) {}
#endif

  std::uint64_t saved_;
};

}  // namespace kadapt
