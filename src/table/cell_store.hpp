// The cells of a table that need not be in memory, and its fills likewise.
#pragma once

#include <cstdint>
#include <optional>

#include "core/row_range.hpp"
#include "gapless/fill.hpp"

namespace gapless {

/// Several threads may call it at once.
class CellStore {
 public:
  CellStore(std::int64_t rows, std::int64_t columns) : rows_(rows), columns_(columns) {}
  virtual ~CellStore() = default;

  [[nodiscard]] std::int64_t rows() const { return rows_; }
  [[nodiscard]] std::int64_t columns() const { return columns_; }

  /// A copy, with its rows and columns counted from 0. All blocks are of one kind of matrix.
  [[nodiscard]] virtual Matrix block(RowRange rows, ColumnRange columns) const = 0;
  [[nodiscard]] Matrix band(RowRange rows) const { return block(rows, {0, columns_}); }
  /// NaN for a hole.
  [[nodiscard]] virtual double at(const Cell& cell) const;

  /// The values that blocks hold of the rows before `row`, which may be one past the last.
  [[nodiscard]] virtual std::int64_t stored_before(std::int64_t row) const {
    return row * columns_;
  }
  [[nodiscard]] std::int64_t stored() const { return stored_before(rows_); }
  /// The rows from `row` on that hold up to `values`; at least one.
  [[nodiscard]] RowRange band_from(std::int64_t row, std::int64_t values) const;

 private:
  std::int64_t rows_;
  std::int64_t columns_;
};

class HeldCells final : public CellStore {
 public:
  explicit HeldCells(const Matrix& matrix);

  [[nodiscard]] Matrix block(RowRange rows, ColumnRange columns) const override;
  [[nodiscard]] double at(const Cell& cell) const override;
  [[nodiscard]] std::int64_t stored_before(std::int64_t row) const override;

 private:
  const Matrix& matrix_;
};

/// The transpose of another store.
class TurnedCells final : public CellStore {
 public:
  explicit TurnedCells(const CellStore& cells)
      : CellStore(cells.columns(), cells.rows()), cells_(cells) {}

  [[nodiscard]] Matrix block(RowRange rows, ColumnRange columns) const override;

 private:
  const CellStore& cells_;
};

/// A dense block with its holes filled.
struct FilledBlock {
  Matrix values;
  std::optional<Intervals> intervals;
};

FilledBlock transposed(const Matrix& values, const std::optional<Intervals>& intervals);

/// The fills of a table, made or read when they are asked for.
class Fills {
 public:
  virtual ~Fills() = default;

  /// `known` is that block of the table. Intervals come only if they were calibrated for.
  [[nodiscard]] virtual FilledBlock block(const Matrix& known, RowRange rows, ColumnRange columns,
                                          bool with_intervals) const = 0;
  /// NaN if the hole stays empty. Several threads may call it at once.
  [[nodiscard]] virtual double at(const Cell& hole_cell) const = 0;
};

}  // namespace gapless
