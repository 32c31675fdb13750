#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "gapless/context.hpp"
#include "gapless/matrix.hpp"

namespace gapless {

/// Without initial values, so that room for many can be taken and not touched.
struct LooseEntry {
  std::int32_t row;
  std::int32_t column;
  double value;
};

/// The entries of a matrix in any order, in pieces that can be made side by side.
struct LooseEntries {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::vector<std::int64_t> room;  ///< The most entries of each piece.
  /// Writes those of a piece from `first` on, and returns their end.
  std::function<LooseEntry*(std::int64_t piece, LooseEntry* first)> make;
};

struct CompressedRows {
  SparseMatrix matrix;
  std::int64_t repeats = 0;  ///< The entries that were added to an earlier one.
};

/// Entries of one cell are summed in their order. Zeros are kept.
CompressedRows compress_rows(const Context& context, const LooseEntries& entries);

}  // namespace gapless
