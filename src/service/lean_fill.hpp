// A fill for a caller that wants nothing but the values, and needs its table no longer.
#pragma once

#include "gapless/fill.hpp"

namespace gapless::service {

/// Replaces the values of `table`, which has no time axis, by what `fill` makes of them. Of the
/// summary, the counts may be missing.
FillSummary fill_in_place(const Context& context, const FillOptions& options, Table& table);

}  // namespace gapless::service
