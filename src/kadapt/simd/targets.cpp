#include "kadapt/simd/targets.hpp"

#include "kadapt/simd/dispatch.hpp"
// The order matters: dispatch.hpp configures Highway.
#include <hwy/detect_targets.h>

#include <algorithm>
#include <cstdlib>

#include "kadapt/core/errors.hpp"

namespace kadapt::simd {
namespace {

constexpr std::array<std::string_view, 4> kNames{"baseline", "sse4", "avx2", "avx512"};

// Highway's own test lives in its library, whose start-up takes longer than a short run. Using only
// its headers also leaves programs with nothing more to link.
bool offered(std::size_t level) {
#if defined(__x86_64__)
  __builtin_cpu_init();
  const bool sse4 = __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("aes") &&
                    __builtin_cpu_supports("pclmul");
  const bool avx2 = sse4 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("bmi2");
  const bool avx512 = avx2 && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
  return std::array{true, sse4 && (HWY_TARGETS & HWY_SSE4) != 0,
                    avx2 && (HWY_TARGETS & HWY_AVX2) != 0,
                    avx512 && (HWY_TARGETS & HWY_AVX3) != 0}[level];
#else
  return level == 0;
#endif
}

std::size_t level_named(std::string_view name) {
  return std::ranges::find(kNames, name) - kNames.begin();
}

// KADAPT_SIMD is a ceiling, so that one setting serves machines with and without that target.
std::size_t starting_level() {
  const char* ceiling = std::getenv("KADAPT_SIMD");
  std::size_t level = std::min(level_named(ceiling == nullptr ? "" : ceiling), kNames.size() - 1);
  while (!offered(level)) --level;
  return level;
}

}  // namespace

std::size_t active_level = starting_level();

std::vector<std::string> available_targets() {
  std::vector<std::string> names;
  for (std::size_t level = kNames.size(); level-- > 0;) {
    if (offered(level)) names.emplace_back(kNames[level]);
  }
  return names;
}

std::string_view active_target() { return kNames[active_level]; }

void use_target(std::string_view name) {
  const std::size_t level = level_named(name);
  if (level == kNames.size() || !offered(level)) {
    throw_unknown("instruction set", name, available_targets());
  }
  active_level = level;
}

}  // namespace kadapt::simd
