// What there is to say of a low-rank fit.
#pragma once

#include "complete/als_problem.hpp"
#include "survey/structure.hpp"

namespace gapless {

/// Sets the method, its settings and its parts, and adds warnings.
void describe_fit(const AlsSetup& setup, const FillOptions& options, const AlsSettings& settings,
                  const PartedFit& fit, const ColumnLinks& links, FillSummary& summary);

/// Rows with fewer known cells than `rank` cannot settle their own factor.
void warn_of_thin_rows(const Job& job, int rank, std::vector<std::string>& warnings);

}  // namespace gapless
