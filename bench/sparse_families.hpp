// Made-up patterns for the advice on formats. A family and a seed give the same one anywhere.
#pragma once

#include <string>

#include "gapless/matrix.hpp"

namespace gapless {

/// It has from 1e6 to about 3e7 entries, evenly by their logarithm, unless `entries` is above 0.
SparseMatrix make_pattern(const std::string& family, std::uint64_t seed, double entries);

SparseMatrix kronecker_product(const SparseMatrix& outer, const SparseMatrix& inner);

}  // namespace gapless
