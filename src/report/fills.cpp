#include "report/fills.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/cells.hpp"
#include "gapless/error.hpp"
#include "table/reshape.hpp"

namespace gapless::report {
namespace {

std::vector<std::int64_t> count_by_column(const Matrix& matrix) {
  std::vector<std::int64_t> counts(column_count(matrix));
  for_each_known(matrix, [&](std::int64_t, std::int64_t column, double) { ++counts[column]; });
  return counts;
}

void require(bool holds) {
  if (!holds) throw Error(ErrorKind::bad_option, "the fills are not those of this table");
}

}  // namespace

Answer Fills::at(const Cell& cell) const {
  const double value = value_at(table.values, cell.row, cell.column);
  return std::isnan(value) ? for_hole(cell) : Answer{value, CellStatus::known};
}

Fills fills_of(const Table& table, const FilledTable& result) {
  require(row_count(result.values) == row_count(table.values) &&
          column_count(result.values) == column_count(table.values));
  const auto for_hole = [&result](const Cell& cell) {
    return answer_at(result.values, result.intervals, cell);
  };
  Fills fills{table, for_hole, count_by_column(table.values), count_by_column(result.values)};
  std::ranges::transform(fills.filled_in_column, fills.known_in_column,
                         fills.filled_in_column.begin(), std::minus());
  return fills;
}

Fills fills_of(const Table& table, std::span<const Cell> wanted, std::span<const Answer> answers) {
  require(wanted.size() == answers.size());
  const auto place_of = [wanted](std::size_t at) {
    return std::pair(wanted[at].column, wanted[at].row);
  };
  std::vector<std::size_t> order;
  for (std::size_t at = 0; at < wanted.size(); ++at) {
    const bool is_in_table = wanted[at].row != Cell::unseen && wanted[at].column != Cell::unseen;
    const bool is_fill = answers[at].status != CellStatus::known && !std::isnan(answers[at].value);
    if (is_in_table && is_fill) order.push_back(at);
  }
  std::ranges::sort(order, {}, place_of);
  order.erase(std::ranges::unique(order, {}, place_of).begin(), order.end());

  Fills fills{table, {}, count_by_column(table.values)};
  fills.filled_in_column.resize(fills.known_in_column.size());
  for (const std::size_t at : order) ++fills.filled_in_column.at(wanted[at].column);
  fills.for_hole = [order = std::move(order), place_of, answers](const Cell& cell) {
    const std::pair place(cell.column, cell.row);
    const auto found = std::ranges::lower_bound(order, place, {}, place_of);
    return found != order.end() && place_of(*found) == place ? answers[*found] : Answer{hole<>};
  };
  return fills;
}

}  // namespace gapless::report
