// A hint for large arrays in host memory.
#pragma once

#include <cstddef>
#include <memory>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace cycle_enum::detail {

/// Asks the system to back memory with huge pages, which makes first touches and random reads
/// several times cheaper.
inline void prefer_huge_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (std::align(huge_page, huge_page, data, bytes) != nullptr) {
    madvise(data, bytes - bytes % huge_page, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace cycle_enum::detail
