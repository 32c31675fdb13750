#pragma once

#include <vector>

#include "complete/calibration.hpp"
#include "complete/job.hpp"

namespace gapless {

/// Each column's standard deviation; 0 for an empty one.
std::vector<double> column_deviations(const Profile& profile);

/// Whether low-rank completion may do clearly better than `rival` did. A search on the whole of a
/// large table would cost more than the rival, so a small sample of it answers.
bool may_be_low_rank(const Job& job, const FillOptions& options, const CheckedCells& rival);

}  // namespace gapless
