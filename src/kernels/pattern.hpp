// Passes over the entries of a sparse matrix, for its features. Sums over entries are integers, so
// they are exact, and the same however the work is cut.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "kernels/pattern_steps.hpp"

namespace gapless {

using WideSum = unsigned __int128;

/// An entry's distance is |row - column|.
struct EntryTotals {
  WideSum distances = 0;
  WideSum squares = 0;
  std::uint32_t least = ~0U;
  std::uint32_t most = 0;
  std::int64_t group_loads = 0;
  std::vector<std::int64_t> coarse_counts = std::vector<std::int64_t>(CoarseBins::count);
};

/// Of the members of a `RowList`, about a centre.
struct ListMoments {
  double count = 0;
  double sum = 0;
  double count_below = 0;
  double squares_below = 0;
  double count_above = 0;
  double squares_above = 0;
  std::uint64_t least_key = no_key;
  std::uint64_t most_key = 0;

  constexpr void add(std::uint64_t key, double value, double centre) {
    // Without branches, which would be taken at random.
    const double excess = value - centre;
    const double above = (excess + std::abs(excess)) / 2;
    const double below = excess - above;
    count += 1;
    sum += value;
    count_below += excess < 0;
    squares_below += below * below;
    count_above += excess > 0;
    squares_above += above * above;
    least_key = std::min(least_key, key);
    most_key = std::max(most_key, key);
  }
};

/// What a `KeyWindow` holds.
struct KeyTally {
  std::vector<std::int64_t> counts;
  std::uint64_t least = no_key;
  std::uint64_t most = 0;
  std::uint64_t before = 0;  ///< The greatest key below the window.
};

/// Pointers are to the device's memory, and results are the host's. No pattern is without entries.
class PatternKernels {
 public:
  virtual ~PatternKernels() = default;

  virtual std::int64_t count_zeros(const SparsePattern& pattern) = 0;
  /// Writes the row starts and the columns of the entries whose values are not zero.
  virtual void drop_zeros(const SparsePattern& pattern, std::int64_t* starts,
                          std::int32_t* columns) = 0;

  /// Also writes each row's mean distance, which is -1 for an empty row.
  virtual EntryTotals walk(const SparsePattern& pattern, int line_size, double* row_means) = 0;
  virtual KeyTally tally_distances(const SparsePattern& pattern, const KeyWindow& window) = 0;

  virtual ListMoments moments(const RowList& list, double centre) = 0;
  virtual KeyTally tally(const RowList& list, const KeyWindow& window) = 0;

  virtual Bandwidths bandwidths(const SparsePattern& pattern) = 0;
  virtual std::int64_t count_entries(const SparsePattern& pattern, const EntryTest& test) = 0;
  /// Adds to `counts` the number of entries in each cell.
  virtual void count_cells(const SparsePattern& pattern, const CellGrid& grid, double* counts) = 0;
};

}  // namespace gapless
