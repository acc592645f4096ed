#include <gtest/gtest.h>

#include <cstdlib>

#include "kadapt/simd/targets.hpp"

int main(int argc, char** argv) {
  constexpr int kSkipped = 77;
  const char* wanted = std::getenv("KADAPT_SIMD");
  if (wanted != nullptr && kadapt::simd::active_target() != wanted) return kSkipped;
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
