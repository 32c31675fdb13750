#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "complete/als_part.hpp"
#include "complete/estimator.hpp"
#include "complete/job.hpp"

namespace gapless {

/// Fits the table's rows to the saved columns. `match` gives the model's column for each of the
/// table's, and `means` the mean that the model saw there.
std::unique_ptr<Estimator> apply_als(const Job& job, const AlsPart& als,
                                     const std::vector<std::int64_t>& match,
                                     const std::vector<double>& means, FillSummary& summary);

}  // namespace gapless
