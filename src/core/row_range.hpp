#pragma once

#include <cstdint>

namespace gapless {

struct RowRange {
  std::int64_t begin = 0;
  std::int64_t end = 0;

  [[nodiscard]] std::int64_t size() const { return end - begin; }
  [[nodiscard]] bool holds(std::int64_t row) const { return begin <= row && row < end; }
};

using ColumnRange = RowRange;

}  // namespace gapless
