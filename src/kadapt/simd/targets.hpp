#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kadapt::simd {

/// The instruction sets that both this build and this CPU offer, best first.
std::vector<std::string> available_targets();

/// The best available, unless `use_target` or the variable KADAPT_SIMD names another.
std::string_view active_target();

/// For tests and benchmarks. No other thread may be using the library.
void use_target(std::string_view name);

}  // namespace kadapt::simd
