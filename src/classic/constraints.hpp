// What SRMF penalises. Each row of a constraint is a combination of lines that should be near zero.
#pragma once

#include <span>

#include "classic/workspace.hpp"

namespace gapless::classic {

/// The right factor that goes with a left one whose places are uncorrelated, with a mean square of
/// 1. Its lines lie as far apart as the columns of the estimates do.
DenseMatrix<double> column_coordinates(const Factors& factors);

/// The change from each time step to the next, times the root of `weight`. A longer step than the
/// usual one may change more.
SparseMatrix temporal_constraint(std::span<const double> times, double weight);

/// Each column less its regression on the four columns nearest to it, judged by the estimates of a
/// first fit. Its weight is at most `weight`, and less the worse those regressions hold.
SparseMatrix spatial_constraint(const Context& context, const Factors& factors, double weight);

}  // namespace gapless::classic
