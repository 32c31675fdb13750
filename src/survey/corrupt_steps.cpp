#include "survey/corrupt_steps.hpp"

#include <algorithm>
#include <cmath>

#include "core/arithmetic.hpp"
#include "core/parallel.hpp"
#include "survey/known_cells.hpp"
#include "survey/wording.hpp"

namespace gapless {
namespace {

bool is_corrupt(const KnownCells& known, std::int64_t row, const PlausibleRanges& ranges) {
  std::int64_t judged = 0;
  std::int64_t wild = 0;
  known.for_row(row, [&](std::int64_t column, double value) {
    judged += std::isnan(ranges.reaches[column]) ? 0 : 1;
    wild += ranges.excludes(column, value) ? 1 : 0;
  });
  return wild >= std::clamp<std::int64_t>(ceil_div(judged, 2), 1, 3) && 20 * wild >= judged;
}

}  // namespace

std::vector<std::int64_t> corrupt_steps(const Context& context, const Table& table,
                                        const Profile& profile, const PlausibleRanges& ranges) {
  if (!table.time) return {};
  const Mentions wild(std::ssize(ranges.reaches), [&](std::int64_t column) {
    return ranges.excludes_any(column, profile.columns[column]);
  });
  if (!wild.any()) return {};

  const KnownCells known(table);
  std::vector<char> verdicts(known.rows());
  const auto judge_rows = [&](std::int64_t begin, std::int64_t end) {
    for (auto row = begin; row < end; ++row) verdicts[row] = is_corrupt(known, row, ranges) ? 1 : 0;
  };
  parallel_ranges(thread_count(context), known.rows(), known.rows_per_task(), judge_rows);
  std::vector<std::int64_t> rows;
  for (std::int64_t row = 0; row < known.rows(); ++row) {
    if (verdicts[row] != 0) rows.push_back(row);
  }
  if (std::ssize(rows) > std::max<std::int64_t>(3, known.rows() / 100)) return {};
  return rows;
}

void warn_of_corrupt_steps(const Table& table, const std::vector<std::int64_t>& rows,
                           Warnings& warnings) {
  if (rows.empty()) return;
  const Mentions corrupt(rows.back() + 1,
                         [&](std::int64_t row) { return std::ranges::binary_search(rows, row); });
  warnings.push_back("values far beyond their series' range in " +
                     corrupt.text("time step", table.row_labels) +
                     ", taken to be corrupt: they stay in the output, and no fill uses them");
}

}  // namespace gapless
