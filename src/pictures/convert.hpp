#pragma once

#include <span>

#include "gapless/image.hpp"

namespace gapless {

/// The grey or RGB shape, of full range, that shows all there is in `shape`.
ImageShape displayed(const ImageShape& shape);

/// In other pixels, or smaller. YCbCr is that of BT.601, as Y4M defines it.
Image converted(const Image& image, const ImageShape& shape);

/// Images of one shape, from left to right. `row` keeps its memory.
void set_side_by_side(std::span<const Image> images, Image& row);

}  // namespace gapless
