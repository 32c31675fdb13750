#pragma once

#include <span>

#include "advice/traits.hpp"
#include "kernels/device.hpp"

namespace gapless {

/// Gives each of `costs`, which are in the order of `SparseFormat` and hold their bytes, a timing
/// or the reason why it has none. Throws if two formats give different products.
void measure_formats(const Context& context, Device& device, const SparseMatrix& pattern,
                     const ProductTraits& traits, std::span<FormatCost> costs);

}  // namespace gapless
