#include "survey/plausible_ranges.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"
#include "core/order_statistics.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "survey/known_cells.hpp"

namespace gapless {
namespace {

// In widths of the middle nine tenths of a series. Real bursts get this far, but one at a time.
constexpr double plausible_widths = 100;
constexpr std::int64_t sampled_per_series = 200;
constexpr std::int64_t fewest_sampled = 20;
constexpr std::int64_t fewest_for_a_range = 5;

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

/// The sampled rows suit the usual column, and may all but miss one with few known cells.
void take_thin_columns_whole(const KnownCells& known, const Profile& profile, std::int64_t begin,
                             std::vector<std::vector<double>>& samples) {
  std::vector<bool> is_missed(samples.size());
  for (std::size_t at = 0; at < samples.size(); ++at) {
    const std::int64_t count = profile.columns[begin + at].count();
    is_missed[at] = std::ssize(samples[at]) < std::min(count, fewest_sampled);
    if (is_missed[at]) samples[at].clear();
  }
  if (std::ranges::count(is_missed, true) == 0) return;
  for (std::int64_t row = 0; row < known.rows(); ++row) {
    known.for_row(row, begin, begin + std::ssize(samples), [&](std::int64_t column, double value) {
      if (is_missed[column - begin]) samples[column - begin].push_back(value);
    });
  }
}

void describe(std::vector<double>& values, double& centre, double& reach) {
  const std::int64_t count = std::ssize(values);
  if (count < fewest_for_a_range) return;
  const std::int64_t tail = ceil_div(count, 20);
  centre = upper_median(values);
  const double width = value_of_rank(values, count - 1 - tail) - value_of_rank(values, tail);
  // A series that is mostly 0 has no size that its bursts could be held against.
  const double unit = width > 0 ? width : std::abs(centre);
  if (unit > 0) reach = plausible_widths * unit;
}

}  // namespace

PlausibleRanges plausible_ranges(const Context& context, const Table& table,
                                 const Profile& profile) {
  if (profile.used_columns == 0) return {};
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
    take_thin_columns_whole(known, profile, begin, samples);
    for (std::int64_t column = begin; column < end; ++column) {
      describe(samples[column - begin], ranges.centres[column], ranges.reaches[column]);
    }
  };
  parallel_ranges(thread_count(context), known.columns(), ceil_div(known.columns(), 32),
                  describe_block);
  return ranges;
}

}  // namespace gapless
