#pragma once

#include "gapless/fill.hpp"

namespace gapless {

/// Throws if an option is out of range, or makes no sense for this table.
void check_options(const FillOptions& options, const Table& table);

void check_level(const std::optional<double>& level);

}  // namespace gapless
