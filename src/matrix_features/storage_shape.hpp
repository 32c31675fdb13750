// The features that count stored zeros too, as the SuiteSparse collection's statistics do.
#pragma once

#include "kernels/device.hpp"
#include "kernels/pattern.hpp"

namespace gapless {

/// The diagonals that hold an entry. Takes at most 16 bytes for each entry, whatever the band.
std::int64_t count_diagonals(Device& device, const SparsePattern& pattern, const Bandwidths& band);

/// The share of the entries off the diagonal whose mirror image is an entry. It is 1 if there are
/// none, and 0 for a matrix that is not square.
double pattern_symmetry(PatternKernels& kernels, const SparsePattern& pattern);

}  // namespace gapless
