#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>

namespace gapless {

/// A short queue between threads. While a call waits it calls `check`, which may throw.
template <class Item>
class Channel {
 public:
  explicit Channel(std::size_t capacity) : capacity_(capacity) {}

  /// False if it is closed.
  bool push(Item item, const std::function<void()>& check) {
    const auto lock = await([&] { return items_.size() < capacity_; }, check);
    if (is_closed_) return false;
    items_.push_back(std::move(item));
    changed_.notify_all();
    return true;
  }

  /// Nothing once it is closed and empty.
  std::optional<Item> pop(const std::function<void()>& check) {
    const auto lock = await([&] { return !items_.empty(); }, check);
    if (items_.empty()) return std::nullopt;
    Item item = std::move(items_.front());
    items_.pop_front();
    changed_.notify_all();
    return item;
  }

  void close() {
    const std::scoped_lock lock(mutex_);
    is_closed_ = true;
    changed_.notify_all();
  }

 private:
  template <class Condition>
  std::unique_lock<std::mutex> await(const Condition& holds, const std::function<void()>& check) {
    constexpr std::chrono::milliseconds patience(50);
    std::unique_lock lock(mutex_);
    while (!changed_.wait_for(lock, patience, [&] { return is_closed_ || holds(); })) {
      lock.unlock();
      check();
      lock.lock();
    }
    return lock;
  }

  std::size_t capacity_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Item> items_;
  bool is_closed_ = false;
};

}  // namespace gapless
