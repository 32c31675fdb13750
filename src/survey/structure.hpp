// How the known cells of a table relate to each other.
#pragma once

#include <cstdint>
#include <vector>

#include "gapless/table.hpp"
#include "survey/profile.hpp"

namespace gapless {

/// Whether the table has no time axis, and each cell equals its mirror image or both are holes.
bool is_symmetric(const Table& table);

/// The first column of each group of known cells that shares no row or column with the others.
std::vector<std::int64_t> unlinked_blocks(const Table& table, const Profile& profile);

}  // namespace gapless
