#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace gapless {

/// Evenly spaced items of a sequence whose length is not known. Once that exceeds `most`, which is
/// even, more than half as many are kept.
template <class Item>
class EvenSample {
 public:
  explicit EvenSample(int most) : most_(most) {}

  /// Calls `make` only for an item that is kept.
  template <class Make>
  void offer(const Make& make) {
    if (offered_++ % stride_ != 0) return;
    if (std::ssize(items_) == most_) {
      for (int index = 1; index < most_ / 2; ++index) items_[index] = std::move(items_[2 * index]);
      items_.resize(most_ / 2);
      stride_ *= 2;
    }
    items_.push_back(make());
  }

  [[nodiscard]] const std::vector<Item>& items() const { return items_; }
  [[nodiscard]] std::int64_t offered() const { return offered_; }

 private:
  int most_;
  std::int64_t offered_ = 0;
  std::int64_t stride_ = 1;
  std::vector<Item> items_;
};

}  // namespace gapless
