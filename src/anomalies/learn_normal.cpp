#include <numeric>

#include "anomalies/factors.hpp"
#include "anomalies/habit.hpp"
#include "anomalies/setup.hpp"
#include "anomalies/statistics.hpp"
#include "core/parallel.hpp"
#include "scale/budget.hpp"
#include "survey/known_cells.hpp"
#include "survey/period.hpp"
#include "table/reshape.hpp"

namespace gapless::anomalies {
namespace {

DenseMatrix<float> departures_of(const Context& context, const Table& table, const Setup& setup) {
  const KnownCells known(table);
  DenseMatrix<float> departures = all_holes<float>(known.rows(), known.columns());
  const auto fill_rows = [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; ++row) {
      known.for_row(row, [&](std::int64_t column, double value) {
        const SeriesNormal& normal = setup.model.series[column];
        if (normal.spread == 0) return;
        departures(row, column) =
            static_cast<float>(departure_of(normal, setup.rows.ticks[row], value));
      });
    }
  };
  parallel_ranges(thread_count(context), known.rows(), known.rows_per_task(), fill_rows);
  return departures;
}

void adopt(Factoring found, Setup& setup) {
  setup.model.factors = std::move(found.factors);
  setup.rows.scores = std::move(found.scores);
  setup.device = std::move(found.device);
}

/// Centres and habits are only estimates, and would spoil a table that is exactly of low rank. In
/// a large one that does not show, so only small ones are tried as they stand.
bool adopt_exact_factors(const Context& context, const Table& table, Setup& setup) {
  const std::int64_t columns = column_count(table.values);
  if (row_count(table.values) * columns > 20'000) return false;
  Setup bare = setup;
  auto series = bare.model.series.begin();
  for (Samples& samples : samples_of(table, 0, columns)) {
    SeriesNormal& normal = *series++;
    if (!normal.exists()) continue;
    normal = {.centre = 0, .lowest = normal.lowest, .spread = usual_spread(samples.values)};
    // Series that hardly vary would pass for rank 1, noise and all.
    const double centre = median(samples.values);
    for (double& value : samples.values) value -= centre;
    if (is_mostly_zero(samples.values) || usual_spread(samples.values) <= normal.spread / 20)
      return false;
  }
  std::optional<Factoring> found =
      exact_factors(context, departures_of(context, table, bare), table.time.has_value());
  if (!found) return false;
  setup = std::move(bare);
  setup.model.period = 0;
  adopt(std::move(*found), setup);
  return true;
}

}  // namespace

Setup learn_normal(const Context& context, const Table& table, const Profile& profile) {
  const std::int64_t rows = row_count(table.values);
  const std::int64_t columns = column_count(table.values);
  const bool is_too_sparse =
      rows * columns > std::max<std::int64_t>(50 * profile.all.count(), 1 << 24);
  if (!is_too_sparse) require_memory("finding anomalies", 8 * rows * columns, host_budget(context));

  Ticks ticks = table.time ? ticks_of(*table.time) : consecutive_ticks(rows);
  Setup setup{.model = {.time = time_kind_of(table),
                        .origin = ticks.origin,
                        .step = ticks.step,
                        .last_tick = ticks.of_row.back(),
                        .period = ticks.step > 0 ? find_period(context, table, profile, ticks) : 0,
                        .labels = table.column_labels,
                        .series = std::vector<SeriesNormal>(columns)},
              .series_of_column = std::vector<std::int64_t>(columns),
              .rows = {.ticks = std::move(ticks.of_row),
                       .level = table.time ? LevelSource::own : LevelSource::none}};
  std::iota(setup.series_of_column.begin(), setup.series_of_column.end(), 0);
  for_each_column(context, "learning habits", table, [&](auto column, const Samples& samples) {
    setup.model.series[column] = learn_habit(samples, setup.rows.ticks, setup.model.period);
  });

  warn_of_empty_columns(table, profile, setup.warnings);
  if (is_too_sparse) {
    setup.warnings.emplace_back(
        "under 2% of the cells are known, so each column is judged on its own");
  } else if (!adopt_exact_factors(context, table, setup)) {
    adopt(learn_factors(context, departures_of(context, table, setup), table.time.has_value()),
          setup);
  }
  return setup;
}

}  // namespace gapless::anomalies
