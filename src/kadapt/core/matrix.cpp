#include "kadapt/core/matrix.hpp"

#include <sys/mman.h>

namespace kadapt {

void* allocate_aligned(std::size_t bytes) {
  void* const block = ::operator new (bytes, std::align_val_t{kAlignment});
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePage = 1 << 21;
  if (bytes >= 2 * kHugePage) {
    const std::size_t before = -reinterpret_cast<std::uintptr_t>(block) % kHugePage;
    madvise(static_cast<char*>(block) + before, (bytes - before) / kHugePage * kHugePage,
            MADV_HUGEPAGE);
  }
#endif
  return block;
}

}  // namespace kadapt
