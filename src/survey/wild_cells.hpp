// Single cells that cannot be measurements, such as a stray -9999.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "survey/known_cells.hpp"
#include "survey/oddities.hpp"
#include "survey/plausible_ranges.hpp"

namespace gapless {

/// The few cells of each series that are out of range and far beyond all else that it holds or has
/// held, in the order of `precedes`. `profile` may count cells that `known` hides.
std::vector<Cell> wild_cells(const Context& context, const KnownCells& known,
                             const Profile& profile, const PlausibleRanges& ranges);

/// The `records` by which later tables are judged, from a table without its wild cells.
std::vector<double> records_of(const Profile& profile, const PlausibleRanges& ranges);

void warn_of_wild_cells(const Table& table, std::span<const Cell> cells,
                        const std::function<double(const Cell&)>& value_of, Warnings& warnings);

}  // namespace gapless
