#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>

#include "core/cells.hpp"
#include "gapless/table.hpp"

namespace gapless {

constexpr bool precedes(const Cell& first, const Cell& second) {
  return first.row != second.row ? first.row < second.row : first.column < second.column;
}

/// The known cells of a table, less some that a trial hides. Nothing is copied.
class KnownCells {
 public:
  /// `hidden` lists known cells, in the order of `precedes`.
  explicit KnownCells(const Table& table, std::span<const Cell> hidden = {})
      : table_(&table),
        hidden_(hidden),
        rows_(row_count(table.values)),
        columns_(column_count(table.values)) {}

  [[nodiscard]] const Table& table() const { return *table_; }
  [[nodiscard]] std::span<const Cell> hidden() const { return hidden_; }
  [[nodiscard]] std::int64_t rows() const { return rows_; }
  [[nodiscard]] std::int64_t columns() const { return columns_; }
  [[nodiscard]] bool is_sparse() const {
    return std::holds_alternative<SparseMatrix>(table_->values);
  }

  /// With these cells hidden, in place of its own.
  [[nodiscard]] KnownCells hiding(std::span<const Cell> hidden) const {
    KnownCells other = *this;
    other.hidden_ = hidden;
    return other;
  }

  /// How many rows make a task that is worth handing to a thread.
  [[nodiscard]] std::int64_t rows_per_task() const {
    const auto stored =
        std::visit([](const auto& cells) { return std::ssize(cells.values); }, table_->values);
    return std::max<std::int64_t>(1, (rows_ << 16) / (stored + rows_ + 1));
  }

  /// Calls `visit(column, value)` for the columns in `[begin, end)`, from left to right.
  template <class Visit>
  void for_row(std::int64_t row, std::int64_t begin, std::int64_t end, Visit&& visit) const {
    auto next = std::lower_bound(hidden_.begin(), hidden_.end(), Cell{row, begin}, precedes);
    const auto next_column = [&] {
      return next != hidden_.end() && next->row == row ? next->column : end;
    };
    std::int64_t skipped = next_column();
    const auto unless_hidden = [&](std::int64_t column, double value) {
      if (column != skipped) {
        visit(column, value);
      } else {
        ++next;
        skipped = next_column();
      }
    };
    std::visit([&](const auto& cells) { scan(cells, row, begin, end, unless_hidden); },
               table_->values);
  }

  template <class Visit>
  void for_row(std::int64_t row, Visit&& visit) const {
    for_row(row, 0, columns_, visit);
  }

 private:
  // Lists the known columns first, because a branch on scattered holes is mispredicted half the
  // time and would cost more than the visits.
  template <class T, class Visit>
  static void scan(const DenseMatrix<T>& cells, std::int64_t row, std::int64_t begin,
                   std::int64_t end, const Visit& visit) {
    constexpr std::int64_t batch = 256;
    const T* values = cells.values.data() + row * cells.columns;
    std::array<std::int64_t, batch> found;
    for (std::int64_t first = begin; first < end; first += batch) {
      const std::int64_t last = std::min(end, first + batch);
      int count = 0;
      for (std::int64_t column = first; column < last; ++column) {
        found[count] = column;
        count += std::isnan(values[column]) ? 0 : 1;
      }
      for (int index = 0; index < count; ++index) visit(found[index], values[found[index]]);
    }
  }

  template <class Visit>
  static void scan(const SparseMatrix& cells, std::int64_t row, std::int64_t begin,
                   std::int64_t end, const Visit& visit) {
    const auto first = cells.column_indices.begin();
    const auto last = first + cells.row_starts[row + 1];
    for (auto entry = std::lower_bound(first + cells.row_starts[row], last, begin);
         entry != last && *entry < end; ++entry) {
      visit(*entry, cells.values[entry - first]);
    }
  }

  const Table* table_;
  std::span<const Cell> hidden_;
  std::int64_t rows_;
  std::int64_t columns_;
};

}  // namespace gapless
