// Warnings about a table that hold whatever method fills it. Each adds at most one.
#pragma once

#include <string>
#include <vector>

#include "gapless/context.hpp"
#include "gapless/table.hpp"
#include "survey/profile.hpp"
#include "survey/structure.hpp"

namespace gapless {

using Warnings = std::vector<std::string>;

void warn_of_empty_columns(const Table& table, const Profile& profile, Warnings& warnings);

/// With a time axis, these are blackouts.
void warn_of_empty_rows(const Table& table, const Profile& profile, Warnings& warnings);

/// Long runs of 0 in a series that is seldom 0 otherwise: often a collector's way to say "absent".
void warn_of_zero_runs(const Context& context, const Table& table, const Profile& profile,
                       Warnings& warnings);

void warn_of_unlinked_blocks(const Table& table, const ColumnLinks& links, Warnings& warnings);

}  // namespace gapless
