#include <quarkos/runtime/detail/memory.hpp>

#include <sys/mman.h>

#include <memory>

namespace quarkos::detail {

void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  // It is only advice, so a refusal is no error.
  if (std::align(huge_page, huge_page, memory, bytes) != nullptr) {
    madvise(memory, bytes - bytes % huge_page, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace quarkos::detail
