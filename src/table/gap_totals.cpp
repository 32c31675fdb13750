#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include "core/count_answers.hpp"
#include "core/require.hpp"
#include "gapless/counters.hpp"

namespace gapless {
namespace {

void check_totals(const Table& rates, std::span<const GapTotal> totals) {
  const auto* cells = std::get_if<DenseMatrix<double>>(&rates.values);
  const auto fits = [&](const GapTotal& gap) {
    return cells != nullptr && rates.time && std::ssize(rates.time->times) == cells->rows &&
           gap.column >= 0 && gap.column < cells->columns && gap.first_row > 0 && gap.rows > 0 &&
           gap.rows <= cells->rows - gap.first_row;
  };
  require_option(std::ranges::all_of(totals, fits), "the totals are not those of this table");
}

/// Fills shrink in proportion. They grow half in proportion and half evenly, so that one small fill
/// among zeros does not get all of a surplus.
void scale_gap(const Table& rates, const GapTotal& gap, const FillOptions& options,
               std::span<Answer> fills) {
  if (!rates.time) return;
  const double* times = &rates.time->times[gap.first_row];
  const auto share = [&](std::int64_t at) {
    return (times[at] - times[at - 1]) / (times[gap.rows - 1] - times[-1]);
  };
  const auto mean_of = [&](const auto& change) {
    double mean = 0;
    for (std::int64_t at = 0; at < gap.rows; ++at) mean += share(at) * change(fills[at].value);
    return mean;
  };
  const double mean = mean_of([](double value) { return std::max(value, 0.0); });
  if (std::isnan(mean)) return;
  const double least = std::max(0.0, options.min.value_or(0));
  const double most = options.max.value_or(std::numeric_limits<double>::infinity());
  double aim = gap.mean_rate;
  const auto scaled = [&](double value) {
    const double part = mean > 0 ? std::max(value, 0.0) / mean : 1;
    const double grown = std::max(value, 0.0) + (aim - mean) * (part + 1) / 2;
    return std::min(std::max(aim < mean ? aim * part : grown, least), most);
  };
  // What the limits take from some fills, the others make up for.
  const double reached = mean_of(scaled);
  if (std::abs(reached - gap.mean_rate) > 1e-12 * gap.mean_rate) {
    double low = 0;
    double high = 2 * (std::isinf(most) ? gap.mean_rate : most) + mean;
    for (int round = 0; round < 64; ++round) {
      aim = (low + high) / 2;
      (mean_of(scaled) < gap.mean_rate ? low : high) = aim;
    }
  }
  for (std::int64_t at = 0; at < gap.rows; ++at) {
    Answer& fill = fills[at];
    fill.value = scaled(fill.value);
    if (std::isnan(fill.lower)) continue;
    fill.lower = std::min(scaled(fill.lower), fill.value);
    fill.upper = std::max(std::min(scaled(fill.upper), gap.mean_rate / share(at)), fill.value);
  }
}

}  // namespace

FilledTable keep_totals(const Table& rates, std::span<const GapTotal> totals,
                        const FillOptions& options, FilledTable filled) {
  if (totals.empty()) return filled;
  check_totals(rates, totals);
  const auto cells_of = [&](Matrix& matrix) {
    auto* cells = std::get_if<DenseMatrix<double>>(&matrix);
    require_option(
        cells != nullptr &&
            cells->values.size() == std::get<DenseMatrix<double>>(rates.values).values.size(),
        "the fills are not those of this table");
    return cells;
  };
  std::vector<std::pair<DenseMatrix<double>*, double Answer::*>> parts{
      {cells_of(filled.values), &Answer::value}};
  if (filled.intervals) {
    parts.emplace_back(cells_of(filled.intervals->lower), &Answer::lower);
    parts.emplace_back(cells_of(filled.intervals->upper), &Answer::upper);
  }
  std::vector<Answer> fills;
  for (const GapTotal& gap : totals) {
    fills.assign(gap.rows, {});
    const auto for_numbers = [&](const auto& visit) {
      for (const auto& [cells, number] : parts) {
        for (std::int64_t at = 0; at < gap.rows; ++at) {
          visit((*cells)(gap.first_row + at, gap.column), fills[at].*number);
        }
      }
    };
    for_numbers([](double cell, double& number) { number = cell; });
    scale_gap(rates, gap, options, fills);
    for_numbers([](double& cell, double number) { cell = number; });
  }
  return filled;
}

FilledCells keep_totals(const Table& rates, std::span<const GapTotal> totals,
                        const FillOptions& options, std::span<const Cell> wanted,
                        const std::function<FilledCells(std::span<const Cell>)>& fill_cells) {
  if (totals.empty()) return fill_cells(wanted);
  check_totals(rates, totals);
  std::vector<Cell> asked(wanted.begin(), wanted.end());
  std::map<const GapTotal*, std::size_t> start_of_gap;
  std::vector<std::size_t> answer_of(wanted.size());
  for (std::size_t at = 0; at < wanted.size(); ++at) {
    const auto [row, column] = wanted[at];
    const auto gap = std::ranges::upper_bound(
        totals, std::pair(column, row), {},
        [](const GapTotal& each) { return std::pair(each.column, each.first_row + each.rows); });
    answer_of[at] = at;
    if (gap == totals.end() || gap->column != column || row < gap->first_row) continue;
    const auto [start, is_new] = start_of_gap.try_emplace(&*gap, asked.size());
    for (std::int64_t added = 0; is_new && added < gap->rows; ++added) {
      asked.push_back({gap->first_row + added, column});
    }
    answer_of[at] = start->second + (row - gap->first_row);
  }

  FilledCells found = fill_cells(asked);
  std::vector<Answer>& answers = found.answers;
  for (const auto& [gap, start] : start_of_gap) {
    scale_gap(rates, *gap, options, std::span(answers).subspan(start, gap->rows));
  }
  for (std::size_t at = 0; at < wanted.size(); ++at) answers[at] = answers[answer_of[at]];
  answers.resize(wanted.size());
  count_answers(answers, found.summary);
  return found;
}

}  // namespace gapless
