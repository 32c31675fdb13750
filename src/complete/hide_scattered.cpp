#include <algorithm>

#include "complete/trials.hpp"
#include "core/arithmetic.hpp"
#include "core/parallel.hpp"

namespace gapless {
namespace {

// Hiding more of one row or column would make it harder than it really is.
constexpr double highest_chance = 0.25;

/// For each row or column, its number of holes over the mean of that number among known cells.
template <class CountOf>
std::vector<double> hole_weights(std::int64_t lines, std::int64_t length, const CountOf& count_of) {
  std::vector<double> weights(lines);
  double known = 0;
  double total = 0;
  for (std::int64_t line = 0; line < lines; ++line) {
    const auto count = static_cast<double>(count_of(line));
    // The extra part of a hole spreads the cells evenly over a table that has next to none.
    weights[line] = static_cast<double>(length) - count + 0.25;
    known += count;
    total += count * weights[line];
  }
  for (double& weight : weights) weight *= known / total;
  return weights;
}

}  // namespace

std::vector<Cell> hide_scattered(const Job& job, const Random& random, double target) {
  const KnownCells known(job.table);
  const Profile& profile = job.profile;
  const std::vector<double> row_weights = hole_weights(
      known.rows(), profile.used_columns, [&](auto row) { return profile.row_counts[row]; });
  const std::vector<double> column_weights =
      hole_weights(known.columns(), profile.used_rows,
                   [&](auto column) { return profile.columns[column].count(); });
  const double mean_chance = target / static_cast<double>(profile.all.count());

  const std::int64_t grain = known.rows_per_task();
  std::vector<std::vector<Cell>> tiles(ceil_div(known.rows(), grain));
  const auto hide_in_tile = [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; ++row) {
      const double row_chance = mean_chance * row_weights[row];
      known.for_row(row, [&](std::int64_t column, double /*value*/) {
        const double chance = std::min(highest_chance, row_chance * column_weights[column]);
        if (random.uniform(row * known.columns() + column) < chance) {
          tiles[begin / grain].push_back({row, column});
        }
      });
    }
  };
  parallel_ranges(thread_count(job.context), known.rows(), grain, hide_in_tile);

  std::vector<Cell> cells;
  for (const std::vector<Cell>& tile : tiles) cells.insert(cells.end(), tile.begin(), tile.end());
  return cells;
}

}  // namespace gapless
