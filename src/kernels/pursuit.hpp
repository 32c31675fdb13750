// Kernels of principal component pursuit.
#pragma once

#include <cstdint>

namespace gapless {

/// A matrix of floats or of doubles, stored in any order. NaN marks a hole.
struct StridedCells {
  const float* floats = nullptr;
  const double* doubles = nullptr;  ///< Read if there are no floats.
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::int64_t row_stride = 0;
  std::int64_t column_stride = 1;
};

}  // namespace gapless
