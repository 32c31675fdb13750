// The first two steps of `fill`, for callers that want more of a fit than its fills.
#pragma once

#include <utility>

#include "complete/model_parts.hpp"
#include "complete/results.hpp"

namespace gapless {

/// Throws unless the options suit the table, and it has a known value.
Job job_to_fill(const Context& context, const FillOptions& options, const Table& table);

/// How every fit begins: it warns of what is empty, sets wild cells aside, and settles the limits.
/// Where other owners add columns, an empty row is no worry.
Fitted screened(Job& given, const FillOptions& options, const PlausibleRanges& ranges,
                bool is_joint);

std::pair<Fitted, Model> learn(Job& given, const FillOptions& options);

}  // namespace gapless
