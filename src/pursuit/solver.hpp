#pragma once

#include "gapless/pursuit.hpp"
#include "kernels/device.hpp"
#include "kernels/pursuit.hpp"

namespace gapless {

/// `pursue` for cells that a device's kernels can read. The factors are in host memory.
LowRankPart pursue_on(const Context& context, Device& device, const PursuitOptions& options,
                      const StridedCells& cells);

/// Up to `most_columns` columns that explain those of `cells` but for sparse errors: the left
/// singular vectors of the low-rank part, each times its singular value.
DenseMatrix<float> learn_dictionary(const Context& context, Device& device,
                                    const StridedCells& cells, int most_columns);

}  // namespace gapless
