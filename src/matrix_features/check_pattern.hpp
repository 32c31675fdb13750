#pragma once

#include "gapless/matrix.hpp"
#include "kernels/pattern_steps.hpp"

namespace gapless {

/// A view of `matrix` in the host's memory. Throws unless it is well formed.
SparsePattern checked_pattern(const SparseMatrix& matrix, int threads);

}  // namespace gapless
