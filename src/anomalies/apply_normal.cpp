#include "anomalies/setup.hpp"
#include "complete/column_match.hpp"
#include "gapless/error.hpp"
#include "survey/known_cells.hpp"
#include "survey/step_grid.hpp"
#include "survey/wording.hpp"

namespace gapless::anomalies {
namespace {

Rows rows_for(const NormalModel::Parts& model, const Table& table) {
  const std::int64_t count = row_count(table.values);
  if (model.time == TimeKind::none) return {consecutive_ticks(count).of_row};
  if (!table.time || time_kind_of(table) != model.time) {
    throw Error(ErrorKind::bad_input,
                std::string("the model was made from rows with ") +
                    (model.time == TimeKind::clock ? "dates and times" : "numbered steps") +
                    ", and these have none; name their column with --time, or give --time-axis");
  }
  std::optional<Ticks> ticks =
      model.step > 0 ? ticks_on(*table.time, model.origin, model.step) : consecutive_ticks(count);
  if (!ticks) {
    throw Error(ErrorKind::bad_input,
                "the rows lie closer together than the model's step; thin them out with --step");
  }
  const bool follows = model.step > 0 && ticks->of_row.front() > model.last_tick &&
                       ticks->of_row.back() <= model.last_tick + level_window / 2.0;
  return {.ticks = std::move(ticks->of_row),
          .level = count >= level_window ? LevelSource::own
                   : follows             ? LevelSource::saved
                                         : LevelSource::unknown};
}

}  // namespace

RowReader departures_of(const Table& table, const Setup& setup) {
  return [known = KnownCells(table), &setup](std::int64_t row, RowDepartures& departures) {
    known.for_row(row, [&](std::int64_t column, double value) {
      const std::int64_t series = setup.series_of_column[column];
      if (series == Cell::unseen) return;
      const SeriesNormal& normal = setup.model.series[series];
      if (normal.spread == 0 || normal.is_outage(value)) return;
      const double departure = (value - normal.usual_at(setup.rows.ticks[row])) / normal.spread;
      departures.series.push_back(series);
      // Pursuit must be able to square it.
      departures.values.push_back(static_cast<float>(std::clamp(departure, -1e6, 1e6)));
    });
  };
}

Setup apply_normal(const Context& context, const NormalModel::Parts& model, const Table& table) {
  Setup setup{model, match_columns(model.labels, model.series.size(), table),
              rows_for(model, table)};
  for (std::int64_t& series : setup.series_of_column) {
    if (series != Cell::unseen && !model.series[series].exists()) series = Cell::unseen;
  }
  const Mentions unseen(std::ssize(setup.series_of_column), [&](std::int64_t column) {
    return setup.series_of_column[column] == Cell::unseen;
  });
  if (unseen.any()) {
    setup.warnings.push_back("not checked, since the model knows no normal for " +
                             unseen.text("column", table.column_labels));
  }
  setup.rows.scores =
      fit_scores(context, model.factors, row_count(table.values), departures_of(table, setup));
  rein_in(model.factors, setup.rows.scores);
  return setup;
}

}  // namespace gapless::anomalies
