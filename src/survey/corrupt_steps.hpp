// Time steps that cannot be measurements, such as a counter's restart read as traffic.
#pragma once

#include <cstdint>
#include <vector>

#include "gapless/context.hpp"
#include "gapless/table.hpp"
#include "survey/oddities.hpp"
#include "survey/plausible_ranges.hpp"

namespace gapless {

/// The rows in which several series at once are out of range. There are none if there would be
/// many, since that is a change of level or the nature of the data.
std::vector<std::int64_t> corrupt_steps(const Context& context, const Table& table,
                                        const Profile& profile, const PlausibleRanges& ranges);

void warn_of_corrupt_steps(const Table& table, const std::vector<std::int64_t>& rows,
                           Warnings& warnings);

}  // namespace gapless
