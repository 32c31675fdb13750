#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/huge_pages.hpp"
#include "shards/spool.hpp"

namespace gapless {

/// An array in memory or in a temporary file. Threads may use different parts of it at once.
template <class T>
class SpooledArray {
 public:
  SpooledArray() = default;
  explicit SpooledArray(bool is_held) : spool_(is_held ? nullptr : std::make_shared<Spool>()) {}

  [[nodiscard]] bool is_held() const { return !spool_; }
  [[nodiscard]] std::int64_t size() const { return size_; }
  /// Empty unless the array is held.
  std::vector<T>& held() { return held_; }

  /// New items must be written before they are read.
  void resize(std::int64_t size) {
    if (is_held()) {
      held_.reserve(size);
      prefer_huge_pages(held_.data(), size * sizeof(T));
      held_.resize(size);
    }
    size_ = size;
  }

  void append(std::span<const T> items) {
    if (is_held()) {
      held_.insert(held_.end(), items.begin(), items.end());
    } else {
      write(size_, items);
    }
    size_ += std::ssize(items);
  }

  void write(std::int64_t first, std::span<const T> items) {
    if (spool_) return spool_->write(first * sizeof(T), std::as_bytes(items));
    std::ranges::copy(items, held_.begin() + first);
  }

  void read(std::int64_t first, std::span<T> items) const {
    if (spool_) return spool_->read(first * sizeof(T), std::as_writable_bytes(items));
    std::copy_n(held_.begin() + first, items.size(), items.begin());
  }

  [[nodiscard]] std::vector<T> read(std::int64_t first, std::int64_t count) const {
    std::vector<T> items(count);
    read(first, items);
    return items;
  }

 private:
  std::vector<T> held_;
  std::shared_ptr<Spool> spool_;
  std::int64_t size_ = 0;
};

}  // namespace gapless
