// The known cells as stochastic descent reads them. A line is the factor of one row, or of one
// column within one part. The CPU's vector routines include this, so it holds no code.
#pragma once

#include <cstdint>

namespace gapless {

/// A known cell. Its row and column are places in its tile's list of lines.
struct alignas(8) TileSample {
  std::uint16_t row, column;
  float value;
};

/// A known cell as one of its two lines sees it.
struct alignas(8) CrossingLine {
  std::int32_t line;
  float value;
};

struct PartLines {
  float* values;
  int rank;
  int width;  ///< A multiple of 16. The places from `rank` on are zero.
  /// For each line, the ridge over the number of its known cells.
  const float* penalties;
};

}  // namespace gapless
