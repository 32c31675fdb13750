// Naming rows and columns in messages.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "gapless/words.hpp"

namespace gapless {

/// A label in quotes, or the place counted from 1 where there are no labels.
std::string name_of(const std::vector<std::string>& labels, std::int64_t index);

using words::counted;

/// Rows or columns that a warning is about: how many, and which come first.
class Mentions {
 public:
  /// Those of `[0, count)` for which `applies(index)` holds.
  template <class Applies>
  Mentions(std::int64_t count, const Applies& applies) {
    for (std::int64_t index = 0; index < count; ++index) {
      if (!applies(index)) continue;
      if (count_ < std::ssize(first_)) first_[count_] = index;
      ++count_;
    }
  }

  [[nodiscard]] bool any() const { return count_ > 0; }
  /// Such as "column 'a'" or "7 columns ('a', 'b', 'c', 'd', 'e', ...)".
  [[nodiscard]] std::string text(std::string_view noun,
                                 const std::vector<std::string>& labels) const;

 private:
  std::array<std::int64_t, 5> first_{};
  std::int64_t count_ = 0;
};

}  // namespace gapless
