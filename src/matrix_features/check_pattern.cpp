#include "matrix_features/check_pattern.hpp"

#include <algorithm>

#include "backends/reference/runs.hpp"
#include "core/parallel.hpp"
#include "core/require.hpp"

namespace gapless {
namespace {

/// Whether a range of entries is in bounds, and falls back only where a row begins.
bool has_rising_columns(const SparsePattern& pattern, std::int64_t begin, std::int64_t end) {
  const std::int32_t* columns = pattern.rows.indices;
  int falls = 0;
#pragma omp simd reduction(+ : falls)
  for (std::int64_t entry = std::max<std::int64_t>(begin, 1); entry < end; ++entry) {
    falls += columns[entry] <= columns[entry - 1];
  }
  bool is_inside = true;
  for_runs(pattern.rows, begin, end, [&](std::int64_t row, std::int64_t first, std::int64_t count) {
    is_inside &= columns[first] >= 0 && columns[first + count - 1] < pattern.columns;
    if (first > 0 && first == pattern.rows.starts[row])
      falls -= columns[first] <= columns[first - 1];
  });
  return is_inside && falls == 0;
}

}  // namespace

SparsePattern checked_pattern(const SparseMatrix& matrix, int threads) {
  const std::vector<std::int64_t>& starts = matrix.row_starts;
  const std::int64_t entries = std::ssize(matrix.column_indices);
  require_input(std::min(matrix.rows, matrix.columns) >= 0 &&
                    std::max(matrix.rows, matrix.columns) <= std::int64_t{1} << 31,
                "a matrix must have at most 2^31 rows and at most 2^31 columns");
  require_input(matrix.values.empty() || std::ssize(matrix.values) == entries,
                "a matrix must have one value for each column index, or no values");

  const char* const rising_starts =
      "a matrix must have rows + 1 row starts that rise from 0 to the number of column indices";
  const bool is_blank = matrix.rows == 0 && starts.empty() && entries == 0;
  require_input(is_blank || (std::ssize(starts) == matrix.rows + 1 && starts.front() == 0 &&
                             starts.back() == entries),
                rising_starts);
  parallel_ranges(threads, matrix.rows, 1 << 16, [&](std::int64_t top, std::int64_t end) {
    require_input(std::is_sorted(starts.begin() + top, starts.begin() + end + 1), rising_starts);
  });

  const SparsePattern pattern{{matrix.rows, starts.data(), matrix.column_indices.data(),
                               matrix.values.empty() ? nullptr : matrix.values.data(), entries},
                              matrix.columns};
  parallel_ranges(threads, entries, 1 << 16, [&](std::int64_t begin, std::int64_t end) {
    require_input(has_rising_columns(pattern, begin, end),
                  "a matrix must have column indices that are in range and rise within each row");
  });
  return pattern;
}

}  // namespace gapless
