#include "table/cell_order.hpp"

namespace gapless {

CellOrder::CellOrder(std::int64_t rows, std::int64_t columns, std::span<const std::int32_t> row,
                     std::span<const std::int32_t> column)
    : rows_(rows), rank_of_column_(columns, -1) {
  bool series_are_runs = true;
  bool rises = false;
  bool falls = false;
  bool rises_in_run = false;
  bool falls_in_run = false;
  for (std::size_t at = 0; at < row.size(); ++at) {
    const bool continues_run = at > 0 && column[at] == column[at - 1];
    if (rank_of_column_[column[at]] < 0) {
      rank_of_column_[column[at]] = static_cast<std::int32_t>(column_of_rank_.size());
      column_of_rank_.push_back(column[at]);
    } else if (!continues_run) {
      series_are_runs = false;
    }
    const std::int64_t change = at > 0 ? row[at] - row[at - 1] : 0;
    rises |= change > 0;
    falls |= change < 0;
    rises_in_run |= continues_run && change > 0;
    falls_in_run |= continues_run && change < 0;
  }
  const bool by_time = !(rises && falls);
  by_series_ = !by_time && series_are_runs && !(rises_in_run && falls_in_run);
  is_followed_ = by_time || by_series_;
  newest_first_ = by_time ? falls : by_series_ && falls_in_run;
}

}  // namespace gapless
