#include "table/observations.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <numeric>

#include "core/cells.hpp"
#include "core/parallel.hpp"
#include "table/reshape.hpp"

namespace gapless {
namespace {

void reject_clash(const Observations& list, std::int64_t later, const MergeRule& rule) {
  std::int64_t earlier = 0;
  while (list.row[earlier] != list.row[later] || list.column[earlier] != list.column[later] ||
         std::isnan(list.value[earlier])) {
    ++earlier;
  }
  rule.reject(earlier, later);
}

/// Most files give each cell once, so all threads may write at will. If fewer cells were reached
/// than there are observations, some came twice: the cells are then left as holes.
bool scatter_once(const Observations& list, int threads, std::vector<double>& cells) {
  constexpr std::int64_t grain = 1 << 16;
  constexpr auto listed_hole = std::bit_cast<std::uint64_t>(hole<>) + 1;
  parallel_ranges(threads, std::ssize(list.value), grain,
                  [&](std::int64_t begin, std::int64_t end) {
                    for (std::int64_t at = begin; at < end; ++at) {
                      const double value = list.value[at];
                      std::atomic_ref(cells[list.row[at] * list.columns + list.column[at]])
                          .store(std::isnan(value) ? std::bit_cast<double>(listed_hole) : value,
                                 std::memory_order_relaxed);
                    }
                  });
  std::atomic<std::int64_t> reached = 0;
  parallel_ranges(threads, std::ssize(cells), grain, [&](std::int64_t begin, std::int64_t end) {
    std::int64_t count = 0;
    for (std::int64_t at = begin; at < end; ++at) {
      const bool is_listed_hole = std::bit_cast<std::uint64_t>(cells[at]) == listed_hole;
      if (is_listed_hole) cells[at] = hole<>;
      count += is_listed_hole || !std::isnan(cells[at]);
    }
    reached += count;
  });
  if (reached == std::ssize(list.value)) return true;
  std::ranges::fill(cells, hole<>);
  return false;
}

}  // namespace

bool merge_into(double& cell, std::int32_t& count, double value, Duplicates duplicates) {
  if (std::isnan(value)) return true;
  if (++count == 1 || duplicates == Duplicates::last) {
    cell = value;
  } else if (duplicates == Duplicates::mean) {
    cell += value / count - cell / count;
  } else if (duplicates == Duplicates::sum) {
    cell += value;
  } else {
    return cell == value;
  }
  return std::isfinite(cell);
}

Gathered<DenseMatrix<double>> gather_dense(const Observations& list, const MergeRule& rule) {
  Gathered<DenseMatrix<double>> result{all_holes<double>(list.rows, list.columns),
                                       std::vector<bool>(list.value.size())};
  std::vector<double>& cells = result.matrix.values;
  if (scatter_once(list, rule.threads, cells)) return result;
  std::vector<bool> seen(cells.size());
  // Only a mean needs to know how many values a cell holds.
  std::vector<std::int32_t> counts(rule.duplicates == Duplicates::mean ? cells.size() : 0);
  for (std::int64_t at = 0; at < std::ssize(list.value); ++at) {
    const std::int64_t cell = list.row[at] * list.columns + list.column[at];
    if (seen[cell]) result.is_repeat[at] = result.has_repeats = true;
    seen[cell] = true;
    std::int32_t held = !std::isnan(cells[cell]);
    if (!merge_into(cells[cell], counts.empty() ? held : counts[cell], list.value[at],
                    rule.duplicates)) {
      reject_clash(list, at, rule);
    }
  }
  return result;
}

Gathered<SparseMatrix> gather_sparse(const Observations& list, const MergeRule& rule) {
  Gathered<SparseMatrix> result{{list.rows, list.columns}, std::vector<bool>(list.value.size())};
  SparseMatrix& matrix = result.matrix;

  // A counting sort by row, which leaves each row's end in the place of its start.
  std::vector<std::int64_t>& starts = matrix.row_starts;
  starts.assign(list.rows + 1, 0);
  for (const std::int32_t row : list.row) ++starts[row + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::pair<std::int32_t, std::int64_t>> by_row(list.value.size());
  for (std::int64_t at = 0; at < std::ssize(by_row); ++at) {
    by_row[starts[list.row[at]]++] = {list.column[at], at};
  }

  matrix.column_indices.reserve(by_row.size());
  matrix.values.reserve(by_row.size());
  auto next = by_row.begin();
  for (std::int64_t row = 0; row < list.rows; ++row) {
    const auto end = by_row.begin() + starts[row];
    starts[row] = std::ssize(matrix.values);
    if (!std::is_sorted(next, end)) std::sort(next, end);
    while (next != end) {
      const auto [column, first] = *next;
      double cell = hole<>;
      for (std::int32_t count = 0; next != end && next->first == column; ++next) {
        const std::int64_t at = next->second;
        if (at != first) result.is_repeat[at] = result.has_repeats = true;
        if (!merge_into(cell, count, list.value[at], rule.duplicates)) reject_clash(list, at, rule);
      }
      if (std::isnan(cell)) continue;
      matrix.column_indices.push_back(column);
      matrix.values.push_back(cell);
    }
  }
  starts.back() = std::ssize(matrix.values);
  return result;
}

}  // namespace gapless
