// Huber's loss by way of least squares. A round moves each known value to within `clip` of its
// estimate and fits to those, which lowers the Huber loss of the true values. It needs no weights,
// so it runs on the plain solver.
#pragma once

#include "complete/als_part.hpp"
#include "complete/als_problem.hpp"

namespace gapless {

/// `recipe` with another clip, and a ridge to match: clipped errors are smaller, and need less.
AlsRecipe with_clip(const AlsRecipe& recipe, double clip);

/// Goes on from `start`. A robust recipe gets that many `rounds`; any other is fitted as it says.
PartedFit refit(AlsProblem& problem, const AlsRecipe& recipe, const PartedFactors& start,
                int rounds);

PartedFit fit_anew(AlsProblem& problem, const AlsRecipe& recipe);

/// Finds the left factor alone, for rows that `right` was not fitted on.
PartedFactors fit_rows_to(AlsProblem& problem, const AlsRecipe& recipe,
                          const DenseMatrix<double>& right);

}  // namespace gapless
