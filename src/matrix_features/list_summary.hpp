// The statistics of the three lists: the rows' lengths, the distances, and the rows' mean
// distances.
#pragma once

#include "kernels/pattern.hpp"

namespace gapless {

struct ListSummary {
  double mean = 0;
  double median = 0;
  double least = 0;
  double most = 0;
  double deviation = 0;
  double rms_below = 0;  ///< Of the members below the mean, about it. Not found for distances.
  double rms_above = 0;
};

/// The median takes passes of its own, so it is found only if `with_median`. No list may be empty.
ListSummary summarise_lengths(PatternKernels& kernels, const SparsePattern& pattern,
                              bool with_median);
ListSummary summarise_distances(PatternKernels& kernels, const SparsePattern& pattern,
                                const EntryTotals& totals, bool with_median);
ListSummary summarise_means(PatternKernels& kernels, const RowList& means, bool with_median);

}  // namespace gapless
