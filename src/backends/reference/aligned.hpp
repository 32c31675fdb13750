// Host memory that starts on a cache line. The C library's aligned blocks cannot be used again for
// requests of their own size, so a heap that serves one for every streamed shard keeps growing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>

namespace gapless {

inline void* allocate_aligned(std::size_t bytes) {
  constexpr std::size_t cache_line = 64;
  auto* block = static_cast<std::uint8_t*>(::operator new(bytes + cache_line));
  const std::size_t skipped = cache_line - reinterpret_cast<std::uintptr_t>(block) % cache_line;
  block[skipped - 1] = static_cast<std::uint8_t>(skipped);
  return block + skipped;
}

inline void release_aligned(void* memory) noexcept {
  auto* start = static_cast<std::uint8_t*>(memory);
  ::operator delete(start - start[-1]);
}

}  // namespace gapless
