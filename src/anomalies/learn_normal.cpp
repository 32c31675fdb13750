#include <numeric>

#include "anomalies/factors.hpp"
#include "anomalies/own_normal.hpp"
#include "anomalies/setup.hpp"
#include "anomalies/statistics.hpp"
#include "survey/period.hpp"
#include "table/reshape.hpp"

namespace gapless::anomalies {
namespace {

Departures all_departures(const Table& table, const Setup& setup) {
  return {row_count(table.values), column_count(table.values), departures_of(table, setup),
          table.time.has_value()};
}

void learn_habits(const Context& context, const Table& table, Setup& setup) {
  NormalModel::Parts& model = setup.model;
  const double seconds = static_cast<double>(model.period) * model.step;
  const Timing timing{model.period,
                      model.time == TimeKind::clock && std::abs(seconds - 86'400) < model.step / 2,
                      table.time.has_value()};
  for_each_column(context, "learning habits", table, [&](auto column, const Samples& samples) {
    model.series[column] = own_normal(samples, setup.rows.ticks, timing);
  });
  for (const SeriesNormal& series : model.series) {
    model.period = std::max(model.period, std::ssize(series.habit));
  }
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
  std::optional<Factoring> found = exact_factors(context, all_departures(table, bare));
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
  learn_habits(context, table, setup);

  warn_of_empty_columns(table, profile, setup.warnings);
  if (is_too_sparse) {
    setup.warnings.emplace_back(
        "under 2% of the cells are known, so each column is judged on its own");
  } else if (!adopt_exact_factors(context, table, setup)) {
    adopt(learn_factors(context, all_departures(table, setup)), setup);
  }
  return setup;
}

}  // namespace gapless::anomalies
