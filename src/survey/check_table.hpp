#pragma once

#include "gapless/table.hpp"

namespace gapless {

/// Throws unless a table keeps the promises of its types; callers may have built it themselves.
void check_table(const Table& table);

}  // namespace gapless
