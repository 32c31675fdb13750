#pragma once

#include "gapless/masking.hpp"
#include "survey/plausible_ranges.hpp"

namespace gapless::privacy {

/// A table, and what masking needs to know of it.
struct SurveyedTable {
  const Table& table;
  const Profile& profile;
  const PlausibleRanges& ranges;
};

/// As `mask`, for a caller that has surveyed the table already, and warns of its oddities itself.
Masked mask_surveyed(const Context& context, const MaskOptions& options,
                     const SurveyedTable& surveyed);

}  // namespace gapless::privacy
