#include <numeric>

#include "anomalies/factors.hpp"
#include "anomalies/habit.hpp"
#include "anomalies/setup.hpp"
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
    return setup;
  }
  Factoring found =
      learn_factors(context, departures_of(context, table, setup), table.time.has_value());
  setup.model.factors = std::move(found.factors);
  setup.rows.scores = std::move(found.scores);
  setup.device = std::move(found.device);
  return setup;
}

}  // namespace gapless::anomalies
