#include "tensor_features/cell_layout.hpp"

#include <bit>

namespace gapless {

CellLayout::CellLayout(const std::vector<std::int64_t>& sizes)
    : sizes_(sizes), bits_(sizes.size()) {
  int used = 0;
  for (int mode = modes() - 1; mode >= 0; --mode) {
    if (sizes[mode] <= 1) continue;
    const int width = std::bit_width(static_cast<std::uint64_t>(sizes[mode] - 1));
    if (used + width > 64) {
      ++words_;
      used = 0;
    }
    bits_[mode] = {words_ - 1, used, used + width};
    used += width;
  }
}

std::vector<BitSpan> CellLayout::sorts_by(std::span<const int> modes) const {
  std::vector<BitSpan> sorts;
  for (auto mode = modes.rbegin(); mode != modes.rend(); ++mode) {
    const BitSpan& own = bits_[*mode];
    if (own.low == own.end) continue;
    if (!sorts.empty() && sorts.back().word == own.word && sorts.back().end == own.low) {
      sorts.back().end = own.end;
    } else {
      sorts.push_back(own);
    }
  }
  return sorts;
}

}  // namespace gapless
