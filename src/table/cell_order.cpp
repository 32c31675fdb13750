#include "table/cell_order.hpp"

namespace gapless {

void CellOrder::follow(std::span<const std::int32_t> row, std::span<const std::int32_t> column) {
  for (std::size_t at = 0; at < row.size(); ++at) {
    const bool continues_run = last_ && column[at] == last_->column;
    if (rank_of_column_[column[at]] < 0) {
      rank_of_column_[column[at]] = static_cast<std::int32_t>(column_of_rank_.size());
      column_of_rank_.push_back(column[at]);
    } else if (!continues_run) {
      series_are_runs_ = false;
    }
    const std::int64_t change = last_ ? row[at] - last_->row : 0;
    labels_rise_ &= !last_ || change != 0 || column[at] >= last_->column;
    rises_ |= change > 0;
    falls_ |= change < 0;
    rises_in_run_ |= continues_run && change > 0;
    falls_in_run_ |= continues_run && change < 0;
    last_ = {row[at], column[at]};
  }
  const bool by_time = !(rises_ && falls_);
  by_series_ = !by_time && series_are_runs_ && !(rises_in_run_ && falls_in_run_);
  is_by_label_ = by_time && labels_rise_;
  is_followed_ = by_time || by_series_;
  newest_first_ = by_time ? falls_ : by_series_ && falls_in_run_;
}

}  // namespace gapless
