#pragma once

#include <cstdint>

#include "gapless/matrix.hpp"

namespace gapless {

/// Writes `count` rows of left right', from `first_row` on, computed in precision T.
template <class T>
void multiply_factors(int threads, const DenseMatrix<double>& left,
                      const DenseMatrix<double>& right, std::int64_t first_row, std::int64_t count,
                      T* product);

}  // namespace gapless
