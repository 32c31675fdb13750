#pragma once

#include "gapless/masking.hpp"

namespace gapless::privacy {

/// As `mask`, but a key that is not found stays in memory.
Masked mask_without_saving(const Context& context, const MaskOptions& options, const Table& table);

}  // namespace gapless::privacy
