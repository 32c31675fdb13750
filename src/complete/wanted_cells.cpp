#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "complete/results.hpp"
#include "core/progress.hpp"

namespace gapless {
namespace {

/// The average that stands in where a cell's row or column has no known value.
class Fallback {
 public:
  Fallback(const Job& job, const Fitted& fitted) : job_(job), fitted_(fitted) {}

  double at(const Cell& cell) {
    double mean = cell.column == Cell::unseen ? hole<> : fitted_.column_means[cell.column];
    if (std::isnan(mean) && cell.row != Cell::unseen) mean = row_mean(cell.row);
    return job_.limits.bounds.clamp(std::isnan(mean) ? job_.profile.all.mean() : mean);
  }

 private:
  double row_mean(std::int64_t row) {
    const auto [entry, is_new] = rows_.try_emplace(row);
    Moments& values = entry->second;
    if (is_new) {
      KnownCells(job_.table).for_row(row, [&](auto /*column*/, double cell) { values.add(cell); });
    }
    return values.mean();
  }

  const Job& job_;
  const Fitted& fitted_;
  std::unordered_map<std::int64_t, Moments> rows_;
};

std::vector<char> in_long_gaps(const Job& job, const Fitted& fitted, std::span<const Cell> holes) {
  std::vector<char> is_long(holes.size());
  if (!job.limits.limits_gaps()) return is_long;
  const TimeSeries series(job.context, KnownCells(job.table), fitted.earlier);
  series.for_gaps_around(holes, [&](std::int64_t index, const Gap& gap) {
    is_long[index] = job.limits.is_too_long(gap, series.times()) ? 1 : 0;
  });
  return is_long;
}

/// `places` says which of the answers belongs to each of `holes`.
void add_intervals(const Job& job, const Fitted& fitted, std::span<const Cell> holes,
                   std::span<const double> estimates, std::span<const std::size_t> places,
                   std::vector<Answer>& answers) {
  for (Answer& answer : answers) {
    if (answer.status == CellStatus::known) answer.lower = answer.upper = answer.value;
  }
  if (!fitted.spreads) return;
  const std::vector<double> spreads = fitted.spreads->of_holes(holes, estimates);
  for (std::size_t index = 0; index < holes.size(); ++index) {
    Answer& answer = answers[places[index]];
    if (answer.status != CellStatus::filled) continue;
    const Bounds ends = interval_of(job, fitted.reach, answer.value, spreads[index]);
    answer.lower = ends.min;
    answer.upper = ends.max;
  }
}

}  // namespace

void check_wanted(const Table& table, std::span<const Cell> wanted) {
  const KnownCells known(table);
  for (const Cell& cell : wanted) {
    if (std::min(cell.row, cell.column) < Cell::unseen || cell.row >= known.rows() ||
        cell.column >= known.columns()) {
      throw Error(ErrorKind::bad_input,
                  fmt::format("the wanted cell ({}, {}) lies outside the table of {} x {}",
                              cell.row, cell.column, known.rows(), known.columns()));
    }
  }
}

FilledCells answer_cells(const Job& job, const Fitted& fitted, const Model& model,
                         std::span<const Cell> wanted) {
  report_progress(job.context, "filling", 0);
  Fallback fallback(job, fitted);
  const auto answer_for = [&](const Cell& cell, double estimate) -> Answer {
    if (!std::isnan(estimate)) return {estimate, CellStatus::filled};
    const double mean = fallback.at(cell);
    return {mean, std::isnan(mean) ? CellStatus::unfilled : CellStatus::fallback};
  };

  std::vector<Answer> answers(wanted.size());
  std::vector<Cell> holes;
  std::vector<std::size_t> hole_places;
  for (std::size_t index = 0; index < wanted.size(); ++index) {
    const Cell& cell = wanted[index];
    if (cell.row == Cell::unseen || cell.column == Cell::unseen) {
      answers[index] = answer_for(cell, hole<>);
      continue;
    }
    answers[index] = {value_at(job.table.values, cell.row, cell.column), CellStatus::known};
    if (std::isnan(answers[index].value)) {
      holes.push_back(cell);
      hole_places.push_back(index);
    }
  }

  const std::vector<double> estimates = fitted.estimator->estimate(holes);
  const std::vector<char> is_long = in_long_gaps(job, fitted, holes);
  for (std::size_t index = 0; index < holes.size(); ++index) {
    answers[hole_places[index]] = is_long[index] != 0 ? Answer{hole<>, CellStatus::unfilled}
                                                      : answer_for(holes[index], estimates[index]);
  }
  if (job.level) add_intervals(job, fitted, holes, estimates, hole_places, answers);

  FillSummary summary = summary_of(job, fitted);
  count_answers(answers, summary);
  warn_of_long_gaps(std::count(is_long.begin(), is_long.end(), 1), summary);
  return {std::move(answers), std::move(summary), model};
}

FilledCells wanted_cells(const Job& job, const Fitted& fitted, const Model& model,
                         std::span<const Cell> wanted) {
  FilledCells result = answer_cells(job, fitted, model, wanted);
  warn_of_fallbacks(result.summary);
  return result;
}

}  // namespace gapless
