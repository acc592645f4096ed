// A filter that is full and warmed up must be fit for a real-time thread.

#include <atomic>

#include "support.hpp"

namespace {

std::atomic<std::size_t> allocations{0};

[[maybe_unused]] void* counted(std::size_t size, std::size_t alignment) {
  ++allocations;
  void* block = std::aligned_alloc(alignment, (size / alignment + 1) * alignment);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

}  // namespace

// The sanitizers bring their own.
#if !defined(KADAPT_SANITIZED)
void* operator new(std::size_t size) { return counted(size, alignof(std::max_align_t)); }
void* operator new(std::size_t size, std::align_val_t alignment) {
  return counted(size, std::size_t(alignment));
}
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { std::free(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { std::free(block); }
#endif

namespace kadapt::test {
namespace {

class Allocation : public EachFilter {};

TEST_P(Allocation, NoneOnceFull) {
  if (allocations == 0) GTEST_SKIP() << "allocations are not counted under a sanitizer";
  const Reals u = normals(3000, 1);
  const auto data = problem_for(entry(), u);
  Settings settings = quick(20);
  settings["taps"] = data.dim;
  Filter<double> filter(name(), 1, settings);
  const auto allocations_over = [&](Index first, Index end) {
    const std::size_t before = allocations;
    for (Index i = first; i < end; ++i) filter.update({&u[i], 1}, data.y[i]);
    return allocations - before;
  };
  EXPECT_GT(allocations_over(0, 1500), 0U);
  EXPECT_EQ(allocations_over(1500, 3000), 0U);
}

INSTANTIATE_TEST_SUITE_P(All, Allocation, filter_names(), name_of);

}  // namespace
}  // namespace kadapt::test
