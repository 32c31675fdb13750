#include "survey/corrupt_steps.hpp"

#include <algorithm>
#include <cmath>

#include "core/arithmetic.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "survey/known_cells.hpp"
#include "survey/wording.hpp"

namespace gapless {
namespace {

// In widths of the middle nine tenths of a series. Real bursts get this far, but one at a time.
constexpr double plausible_widths = 100;
constexpr std::int64_t sampled_per_series = 200;
constexpr std::int64_t fewest_to_tell = 5;

/// One row from each of some equal stretches, at random so that no period is met in one phase.
std::vector<std::int64_t> sampled_rows(const Profile& profile) {
  const std::int64_t rows = std::ssize(profile.row_counts);
  const std::int64_t stride =
      std::max<std::int64_t>(1, profile.all.count() / profile.used_columns / sampled_per_series);
  const Random random(0, 0);
  std::vector<std::int64_t> sampled;
  for (std::int64_t first = 0; first + stride <= rows; first += stride) {
    sampled.push_back(first + static_cast<std::int64_t>(random.bits(first) % stride));
  }
  return sampled;
}

void describe(std::vector<double>& values, double& centre, double& reach) {
  const std::int64_t count = std::ssize(values);
  if (count < fewest_to_tell) return;
  const auto ranked = [&](std::int64_t rank) {
    std::nth_element(values.begin(), values.begin() + rank, values.end());
    return values[rank];
  };
  const std::int64_t tail = ceil_div(count, 20);
  centre = ranked(count / 2);
  const double width = ranked(count - 1 - tail) - ranked(tail);
  // A series that is mostly 0 has no size that its bursts could be held against.
  const double unit = width > 0 ? width : std::abs(centre);
  if (unit > 0) reach = plausible_widths * unit;
}

bool is_out_of_range(const PlausibleRanges& ranges, std::int64_t column, double value) {
  return std::abs(value - ranges.centres[column]) > ranges.reaches[column];
}

bool is_corrupt(const KnownCells& known, std::int64_t row, const PlausibleRanges& ranges) {
  std::int64_t judged = 0;
  std::int64_t wild = 0;
  known.for_row(row, [&](std::int64_t column, double value) {
    judged += std::isnan(ranges.reaches[column]) ? 0 : 1;
    wild += is_out_of_range(ranges, column, value) ? 1 : 0;
  });
  return wild >= std::clamp<std::int64_t>(ceil_div(judged, 2), 1, 3) && 20 * wild >= judged;
}

}  // namespace

PlausibleRanges plausible_ranges(const Context& context, const Table& table,
                                 const Profile& profile) {
  if (!table.time || profile.used_columns == 0) return {};
  const KnownCells known(table);
  const std::vector<std::int64_t> rows = sampled_rows(profile);
  PlausibleRanges ranges{std::vector(known.columns(), hole<>),
                         std::vector(known.columns(), hole<>)};
  const auto describe_block = [&](std::int64_t begin, std::int64_t end) {
    std::vector<std::vector<double>> samples(end - begin);
    for (const std::int64_t row : rows) {
      known.for_row(row, begin, end, [&](std::int64_t column, double value) {
        samples[column - begin].push_back(value);
      });
    }
    for (std::int64_t column = begin; column < end; ++column) {
      describe(samples[column - begin], ranges.centres[column], ranges.reaches[column]);
    }
  };
  parallel_ranges(thread_count(context), known.columns(), ceil_div(known.columns(), 32),
                  describe_block);
  return ranges;
}

std::vector<std::int64_t> corrupt_steps(const Context& context, const Table& table,
                                        const Profile& profile, const PlausibleRanges& ranges) {
  const Mentions wild(std::ssize(ranges.reaches), [&](std::int64_t column) {
    const Moments& values = profile.columns[column];
    return values.count() > 0 && (is_out_of_range(ranges, column, values.min()) ||
                                  is_out_of_range(ranges, column, values.max()));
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
