#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace gapless {

/// Some bits of one of a cell's words.
struct BitSpan {
  int word = 0;
  int low = 0;
  int end = 0;
};

/// Where each index lies in a cell's words. Later modes take lower bits and lower words, and no
/// index straddles two words.
class CellLayout {
 public:
  explicit CellLayout(const std::vector<std::int64_t>& sizes);

  [[nodiscard]] int modes() const { return static_cast<int>(sizes_.size()); }
  [[nodiscard]] int words() const { return words_; }
  [[nodiscard]] std::int64_t size(int mode) const { return sizes_[mode]; }
  [[nodiscard]] const BitSpan& bits(int mode) const { return bits_[mode]; }

  /// The stable sorts, one after the other, that put cells in the order of `modes`.
  [[nodiscard]] std::vector<BitSpan> sorts_by(std::span<const int> modes) const;

 private:
  std::vector<std::int64_t> sizes_;
  std::vector<BitSpan> bits_;
  int words_ = 1;
};

}  // namespace gapless
