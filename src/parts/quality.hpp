// How well groups of rows hold together, in the units of the values. A distance is taken over the
// columns that both sides know, and scaled up to all columns.
#pragma once

#include "parts/partition.hpp"

namespace gapless {

struct GroupQuality {
  double compactness = 0;  ///< The mean over groups of their rows' mean distance from the centre.
  double separation = 0;   ///< The mean distance between two centres; 0 for a single group.
};

/// Groups and rows without a known cell are left out.
GroupQuality group_quality(const Context& context, const Matrix& values, const RowGroups& groups);

/// The mean row of each group, with a hole where the group knows nothing of a column.
DenseMatrix<double> group_centres(const Context& context, const Matrix& values,
                                  const RowGroups& groups);

/// NaN if the two centres share no column.
double centre_distance(const DenseMatrix<double>& centres, int first, int second);

}  // namespace gapless
