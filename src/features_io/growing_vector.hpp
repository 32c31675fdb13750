#pragma once

#include <cstdint>
#include <mutex>
#include <vector>

#include "core/huge_pages.hpp"
#include "core/parallel.hpp"

namespace gapless {

/// Lets threads fill a large vector from its start on. One thread would take longer to zero it all
/// beforehand than they take to fill it.
template <class T>
class GrowingVector {
 public:
  explicit GrowingVector(std::vector<T>& vector) : vector_(vector) {}

  /// Has the system provide the memory, on all threads.
  void reserve(int threads, std::int64_t size) {
    constexpr std::int64_t page = 2 << 20;
    vector_.reserve(size);
    char* const start = reinterpret_cast<char*>(vector_.data());
    const std::int64_t bytes = size * std::int64_t{sizeof(T)};
    const auto skipped = static_cast<std::int64_t>(-reinterpret_cast<std::uintptr_t>(start) % page);
    if (bytes <= skipped) return;
    prefer_huge_pages(start, bytes);
    parallel_ranges(threads, bytes - skipped, page, [&](std::int64_t begin, std::int64_t end) {
      ::madvise(start + skipped + begin, end - begin, MADV_POPULATE_WRITE);
    });
  }

  /// The elements, of which there are then at least `size`. That is no more than were reserved.
  T* reach(std::int64_t size) {
    const std::scoped_lock lock(mutex_);
    if (size > std::ssize(vector_)) vector_.resize(size);
    return vector_.data();
  }

 private:
  std::vector<T>& vector_;
  std::mutex mutex_;
};

}  // namespace gapless
