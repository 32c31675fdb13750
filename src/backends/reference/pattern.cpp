#include "backends/reference/pattern.hpp"

#include <set>

#include "kernels/pattern.hpp"

namespace gapless {
namespace {

template <class Visit>
void for_each_entry(const SparsePattern& pattern, Visit visit) {
  const CompressedLines<double>& rows = pattern.rows;
  for (std::int64_t row = 0; row < rows.count; ++row) {
    for (std::int64_t entry = rows.starts[row]; entry < rows.starts[row + 1]; ++entry) {
      visit(static_cast<std::int32_t>(row), rows.indices[entry]);
    }
  }
}

void note_key(KeyTally& tally, const KeyWindow& window, std::uint64_t key) {
  if (key < window.low) tally.before = std::max(tally.before, key);
  if (key < window.low || key > window.high) return;
  ++tally.counts[window.bin_of(key)];
  tally.least = std::min(tally.least, key);
  tally.most = std::max(tally.most, key);
}

class ReferencePatterns final : public PatternKernels {
 public:
  std::int64_t count_zeros(const SparsePattern& pattern) override {
    return std::count(pattern.rows.values, pattern.rows.values + pattern.entries(), 0.0);
  }

  void drop_zeros(const SparsePattern& pattern, std::int64_t* starts,
                  std::int32_t* columns) override {
    const CompressedLines<double>& rows = pattern.rows;
    std::int64_t kept = starts[0] = 0;
    for (std::int64_t row = 0; row < rows.count; ++row) {
      for (std::int64_t entry = rows.starts[row]; entry < rows.starts[row + 1]; ++entry) {
        if (rows.values[entry] != 0) columns[kept++] = rows.indices[entry];
      }
      starts[row + 1] = kept;
    }
  }

  EntryTotals walk(const SparsePattern& pattern, int line_size, double* row_means) override {
    const CompressedLines<double>& rows = pattern.rows;
    EntryTotals totals;
    for (std::int64_t row = 0; row < rows.count; ++row) {
      std::int64_t sum = 0;
      std::int64_t line_start = -line_size;
      for (std::int64_t entry = rows.starts[row]; entry < rows.starts[row + 1]; ++entry) {
        const std::int32_t column = rows.indices[entry];
        const std::uint32_t distance = distance_of(static_cast<std::int32_t>(row), column);
        sum += distance;
        totals.squares += WideSum{distance} * distance;
        totals.least = std::min(totals.least, distance);
        totals.most = std::max(totals.most, distance);
        ++totals.coarse_counts[CoarseBins::of(distance, std::bit_width(distance))];
        if (column >= line_start + line_size) {
          line_start = column;
          ++totals.group_loads;
        }
      }
      totals.distances += sum;
      const std::int64_t length = rows.starts[row + 1] - rows.starts[row];
      row_means[row] = length == 0 ? -1 : static_cast<double>(sum) / length;
    }
    return totals;
  }

  KeyTally tally_distances(const SparsePattern& pattern, const KeyWindow& window) override {
    KeyTally tally{std::vector<std::int64_t>(window.bins())};
    for_each_entry(pattern,
                   [&](int row, int column) { note_key(tally, window, distance_of(row, column)); });
    return tally;
  }

  ListMoments moments(const RowList& list, double centre) override {
    ListMoments moments;
    for (std::int64_t row = 0; row < list.rows; ++row) {
      const std::uint64_t key = list.key(row);
      if (key != no_key) moments.add(key, list.value_of(key), centre);
    }
    return moments;
  }

  KeyTally tally(const RowList& list, const KeyWindow& window) override {
    KeyTally tally{std::vector<std::int64_t>(window.bins())};
    for (std::int64_t row = 0; row < list.rows; ++row) note_key(tally, window, list.key(row));
    return tally;
  }

  Bandwidths bandwidths(const SparsePattern& pattern) override {
    Bandwidths band;
    for_each_entry(pattern, [&](int row, int column) {
      band = {std::max(band.lower, row - column), std::max(band.upper, column - row)};
    });
    return band;
  }

  std::int64_t count_entries(const SparsePattern& pattern, const EntryTest& test) override {
    const CompressedLines<double>& rows = pattern.rows;
    std::set<int> diagonals;
    std::int64_t count = 0;
    for_each_entry(pattern, [&](int row, int column) {
      if (std::holds_alternative<IsOnDiagonal>(test)) {
        count += row == column;
      } else if (std::holds_alternative<OpensDiagonal>(test)) {
        count += diagonals.insert(column - row).second;
      } else if (column > row) {
        count += std::binary_search(rows.indices + rows.starts[column],
                                    rows.indices + rows.starts[column + std::int64_t{1}], row);
      }
    });
    return count;
  }

  void count_cells(const SparsePattern& pattern, const CellGrid& grid, double* counts) override {
    for_each_entry(pattern, [&](int row, int column) {
      ++counts[grid.cell_of(row, column, grid.across.cells())];
    });
  }
};

}  // namespace

std::shared_ptr<PatternKernels> make_reference_patterns() {
  return std::make_shared<ReferencePatterns>();
}

}  // namespace gapless
