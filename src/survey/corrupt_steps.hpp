// Time steps that cannot be measurements, such as a counter's restart read as traffic.
#pragma once

#include <cstdint>
#include <vector>

#include "gapless/context.hpp"
#include "gapless/table.hpp"
#include "survey/oddities.hpp"
#include "survey/profile.hpp"

namespace gapless {

/// What each series could hold at all: far more than it ever usually does.
struct PlausibleRanges {
  std::vector<double> centres;
  /// The greatest plausible distance from the centre; NaN for a series that cannot tell.
  std::vector<double> reaches;
};

/// From a sample of the rows. Empty without a time axis.
PlausibleRanges plausible_ranges(const Context& context, const Table& table,
                                 const Profile& profile);

/// The rows in which several series at once are out of range. There are none if there would be
/// many, since that is a change of level or the nature of the data.
std::vector<std::int64_t> corrupt_steps(const Context& context, const Table& table,
                                        const Profile& profile, const PlausibleRanges& ranges);

void warn_of_corrupt_steps(const Table& table, const std::vector<std::int64_t>& rows,
                           Warnings& warnings);

}  // namespace gapless
