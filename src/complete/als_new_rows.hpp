// How a saved low-rank model meets rows that it was not fitted on.
#pragma once

#include <vector>

#include "complete/als_part.hpp"
#include "complete/als_problem.hpp"

namespace gapless {

/// Keeps of a fit what new rows need. `loss` is its own on hidden cells, or `unlimited`.
void add_member(const AlsRecipe& recipe, double loss, const PartedFactors& factors, AlsPart& als);

/// `lines` has the place of each of the frame's columns among the saved ones. Where the rows were
/// split, a new one joins the part that fits it best.
PartedFactors fit_new_rows(AlsSetup setup, const AlsPart& als,
                           const std::vector<std::int64_t>& lines);

}  // namespace gapless
