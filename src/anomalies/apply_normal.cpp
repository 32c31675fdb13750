#include "anomalies/factors.hpp"
#include "anomalies/setup.hpp"
#include "complete/column_match.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"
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

DenseMatrix<float> scores_for(const Context& context, const Table& table, const Setup& setup) {
  const KnownCells known(table);
  const int rank = setup.model.factors.rank();
  DenseMatrix<float> scores{known.rows(), rank, std::vector<float>(known.rows() * rank)};
  const auto score = [&](std::int64_t row) {
    std::vector<std::int64_t> columns;
    std::vector<double> departures;
    known.for_row(row, [&](std::int64_t column, double value) {
      const std::int64_t series = setup.series_of_column[column];
      if (series == Cell::unseen || setup.model.series[series].spread == 0) return;
      columns.push_back(series);
      departures.push_back(departure_of(setup.model.series[series], setup.rows.ticks[row], value));
    });
    score_row(setup.model.factors, columns, std::move(departures), &scores(row, 0));
  };
  const std::int64_t wave = 4 * known.rows_per_task();
  for (std::int64_t first = 0; rank > 0 && first < known.rows(); first += wave) {
    report_progress(context, "placing rows", static_cast<double>(first) / known.rows());
    parallel_for(thread_count(context), std::min(wave, known.rows() - first),
                 [&](std::int64_t row) { score(first + row); });
  }
  return scores;
}

}  // namespace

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
  setup.rows.scores = scores_for(context, table, setup);
  return setup;
}

}  // namespace gapless::anomalies
