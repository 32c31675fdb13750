#include "shards/pages.hpp"

#include <sys/mman.h>

#include <new>

#include "kernels/transfers.hpp"

namespace gapless {

Pages::Pages(std::int64_t bytes) : memory_(nullptr, Unmap{static_cast<std::size_t>(bytes)}) {
  if (bytes == 0) return;
  void* memory = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  memory_.reset(static_cast<std::byte*>(memory));
  ::madvise(memory, bytes, MADV_HUGEPAGE);  // They are touched and pinned several times as fast.
}

void Pages::pin(Device& device) {
  if (!memory_ || device.transfers() == nullptr) return;
  memory_.get_deleter().pinned = device.transfers()->pin(bytes());
}

void Pages::Unmap::operator()(std::byte* memory) noexcept {
  pinned = nullptr;
  ::munmap(memory, size);
}

}  // namespace gapless
