#pragma once

#include <functional>

#include "kernels/buffer.hpp"
#include "parts/unit_cells.hpp"

namespace gapless {

using DirectionAt = std::function<double(int direction, std::int32_t column)>;

/// Each row along each of `directions`, with its holes filled and scaled to length 1. With
/// `has_time` a gap takes the mean of the cells on its two sides, and an empty row stays zero;
/// without, a hole takes the mean of its column.
Buffer<float> project_rows(const Context& context, Device& device, const UnitCells& cells,
                           bool has_time, int directions, const DirectionAt& direction_at);

}  // namespace gapless
