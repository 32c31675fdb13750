#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>

namespace gapless {

/// Touching fresh memory in small pages takes as long as the work that fills it.
inline void prefer_huge_pages(void* start, std::size_t bytes) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (bytes < 2 * huge_page) return;
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(start) % huge_page;
  ::madvise(static_cast<char*>(start) + skipped, bytes - skipped, MADV_HUGEPAGE);
}

}  // namespace gapless
