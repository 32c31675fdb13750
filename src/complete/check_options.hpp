#pragma once

#include "gapless/fill.hpp"

namespace gapless {

/// Throws if an option is out of range, or makes no sense for this table.
void check_options(const FillOptions& options, const Table& table);

}  // namespace gapless
