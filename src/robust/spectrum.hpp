#pragma once

#include <vector>

namespace gapless::robust {

struct Spectrum {
  std::vector<double> values;
  std::vector<double> vectors;  ///< Row after row, with a column for each value.
};

/// Of a symmetric matrix, in no order. Jacobi's method finds even the small values of a Gram
/// matrix to full precision, if the columns behind it differ mostly in length.
Spectrum spectrum_of(std::vector<double> matrix, int size);

}  // namespace gapless::robust
