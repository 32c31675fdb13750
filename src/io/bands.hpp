// A table and its fills as the writers see them: some whole rows of the file at a time.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "gapless/context.hpp"
#include "table/cell_store.hpp"
#include "table/numbers.hpp"

namespace gapless {

/// The matrices count their rows from `rows.begin`.
struct Band {
  RowRange rows;
  const Matrix& known;
  const Matrix& filled;
  const std::optional<Intervals>& intervals;
};

class Bands {
 public:
  using Visit = std::function<void(const Band&)>;

  Bands(std::int64_t rows, std::int64_t columns, std::int64_t band_rows)
      : rows_(rows), columns_(columns), band_rows_(band_rows) {}
  virtual ~Bands() = default;

  [[nodiscard]] std::int64_t rows() const { return rows_; }
  [[nodiscard]] std::int64_t columns() const { return columns_; }
  [[nodiscard]] std::int64_t band_rows() const { return band_rows_; }

  /// The band has at least these rows.
  virtual void with_rows(RowRange rows, const Visit& visit) const = 0;

  /// Calls `visit` for all rows in order, with a context that reports the progress of the whole.
  void for_each(const Context& context,
                const std::function<void(const Context&, const Band&)>& visit) const;
  /// The same for the rows that `order` lists. `visit` is also told which places of the list.
  void for_runs(const Context& context, std::span<const std::int64_t> order,
                const std::function<void(const Context&, const Band&, RowRange)>& visit) const;

 private:
  std::int64_t rows_;
  std::int64_t columns_;
  std::int64_t band_rows_;
};

/// Bands that also give single cells, to several threads at once, for files in any order.
class FileFills : public Bands {
 public:
  using Bands::Bands;

  [[nodiscard]] virtual double known(const Cell& cell) const = 0;
  [[nodiscard]] virtual double fill(const Cell& hole_cell) const = 0;
  [[nodiscard]] virtual FillFormat format() const = 0;
};

/// One band for all.
class HeldBands final : public FileFills {
 public:
  HeldBands(const Matrix& known, const Matrix& filled);
  HeldBands(const Matrix& known, const Matrix& filled, const std::optional<Intervals>& intervals);

  void with_rows(RowRange /*rows*/, const Visit& visit) const override { visit(band_); }
  [[nodiscard]] double known(const Cell& cell) const override;
  [[nodiscard]] double fill(const Cell& hole_cell) const override;
  [[nodiscard]] FillFormat format() const override { return FillFormat(band_.known); }

 private:
  Band band_;
};

class StreamedBands final : public FileFills {
 public:
  struct Settings {
    std::int64_t band_cells = 0;
    bool is_turned = false;  ///< The rows of the fills are the columns of the store.
    bool with_intervals = false;
  };

  StreamedBands(const CellStore& cells, const Fills& fills, const Settings& settings);

  void with_rows(RowRange rows, const Visit& visit) const override;
  [[nodiscard]] double known(const Cell& cell) const override { return cells_.at(cell); }
  [[nodiscard]] double fill(const Cell& hole_cell) const override;
  [[nodiscard]] FillFormat format() const override { return format_of(cells_); }

 private:
  const CellStore& cells_;
  const Fills& fills_;
  Settings settings_;
};

/// Other bands as a table whose fills count as known. `order` picks their rows, unless it is empty.
class MergedBands final : public Bands {
 public:
  MergedBands(const Bands& bands, std::span<const std::int64_t> order);

  void with_rows(RowRange rows, const Visit& visit) const override;

 private:
  const Bands& bands_;
  std::span<const std::int64_t> order_;
};

}  // namespace gapless
