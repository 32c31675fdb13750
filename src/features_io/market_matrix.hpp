// Matrix Market files as sparse matrices: an absent entry is a zero.
#pragma once

#include "features_io/compress_rows.hpp"
#include "io/market_file.hpp"

namespace gapless {

/// Symmetry is spelled out, and a complex sum becomes its magnitude. Zeros among coordinates stay
/// stored; those of an array do not.
CompressedRows read_market_matrix(const Context& context, const MarketFile& file);

}  // namespace gapless
