#pragma once

#include "gapless/pursuit.hpp"
#include "kernels/device.hpp"
#include "kernels/pursuit.hpp"

namespace gapless {
namespace pursuit {

/// How many rows of a tall array are worked on at a time.
std::int64_t strip_rows(const Device& device, std::int64_t rows, std::int64_t columns);

}  // namespace pursuit

/// `pursue` for cells that a device's kernels can read. The factors are in host memory.
LowRankPart pursue_on(const Context& context, Device& device, const PursuitOptions& options,
                      const StridedCells& cells);

}  // namespace gapless
