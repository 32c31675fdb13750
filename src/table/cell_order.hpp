#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "gapless/table.hpp"

namespace gapless {

/// An order of all cells of a time series table: by time or by series, oldest or newest first.
/// It tells where among a file's lines a missing line belongs.
class CellOrder {
 public:
  CellOrder(std::int64_t rows, std::int64_t columns) : rows_(rows), rank_of_column_(columns, -1) {}

  /// Takes the order in which the cells `(row[i], column[i])` come, after those of earlier calls,
  /// as far as they have one.
  void follow(std::span<const std::int32_t> row, std::span<const std::int32_t> column);

  /// False if they have none. Positions then run by time, oldest first.
  [[nodiscard]] bool is_followed() const { return is_followed_; }

  [[nodiscard]] std::int64_t position(std::int64_t row, std::int64_t column) const {
    const std::int64_t step = newest_first_ ? rows_ - 1 - row : row;
    const std::int64_t rank = is_by_label_ ? column : rank_of_column_[column];
    return by_series_ ? rank * rows_ + step : step * std::ssize(column_of_rank_) + rank;
  }

  [[nodiscard]] Cell cell(std::int64_t position) const {
    const std::int64_t columns = std::ssize(column_of_rank_);
    const std::int64_t step = by_series_ ? position % rows_ : position / columns;
    const std::int64_t rank = by_series_ ? position / rows_ : position % columns;
    return {newest_first_ ? rows_ - 1 - step : step, is_by_label_ ? rank : column_of_rank_[rank]};
  }

 private:
  std::int64_t rows_;
  std::vector<std::int32_t> column_of_rank_;  ///< In the order of first appearance.
  std::vector<std::int32_t> rank_of_column_;
  bool by_series_ = false;
  bool is_by_label_ = false;  ///< Within each step, whichever series the first one lacks.
  bool newest_first_ = false;
  bool is_followed_ = false;

  // What the cells so far have shown.
  std::optional<Cell> last_;
  bool series_are_runs_ = true;
  bool labels_rise_ = true;
  bool rises_ = false;
  bool falls_ = false;
  bool rises_in_run_ = false;
  bool falls_in_run_ = false;
};

}  // namespace gapless
