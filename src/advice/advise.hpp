#pragma once

#include "advice/traits.hpp"
#include "kernels/device.hpp"

namespace gapless {

/// `advise_format` on a device that is open, for a pattern without stored zeros.
Advice advise_on(const Context& context, Device& device, const AdviceOptions& options,
                 const SparseMatrix& pattern, const ProductTraits& traits);

}  // namespace gapless
