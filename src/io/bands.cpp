#include "io/bands.hpp"

#include <algorithm>

#include "core/part_of.hpp"
#include "table/reshape.hpp"

namespace gapless {
namespace {

const std::optional<Intervals> no_intervals;

}  // namespace

void Bands::for_each(const Context& context,
                     const std::function<void(const Context&, const Band&)>& visit) const {
  // Even a table without rows is visited, for the sake of its header.
  std::int64_t first = 0;
  do {
    const RowRange rows{first, std::min(rows_, first + band_rows_)};
    with_rows(rows,
              [&](const Band& band) { visit(part_of(context, "writing", rows, rows_), band); });
    first = rows.end;
  } while (first < rows_);
}

void Bands::for_runs(
    const Context& context, std::span<const std::int64_t> order,
    const std::function<void(const Context&, const Band&, RowRange)>& visit) const {
  const std::int64_t count = std::ssize(order);
  for (RowRange run; run.end < count;) {
    run = {run.end, run.end + 1};
    RowRange rows{order[run.begin], order[run.begin] + 1};
    for (; run.end < count; ++run.end) {
      const RowRange wider{std::min(rows.begin, order[run.end]),
                           std::max(rows.end, order[run.end] + 1)};
      // In a shuffled file, a wide band would be made for the sake of a few of its rows.
      const bool is_worth_it = wider.size() <= std::min(band_rows_, 2 * run.size() + 16);
      if (band_rows_ < rows_ && !is_worth_it) break;
      rows = wider;
    }
    if (band_rows_ >= rows_) rows = {0, rows_};
    with_rows(rows,
              [&](const Band& band) { visit(part_of(context, "writing", run, count), band, run); });
  }
}

HeldBands::HeldBands(const Matrix& known, const Matrix& filled)
    : HeldBands(known, filled, no_intervals) {}

HeldBands::HeldBands(const Matrix& known, const Matrix& filled,
                     const std::optional<Intervals>& intervals)
    : FileFills(row_count(known), column_count(known), row_count(known)),
      band_{{0, rows()}, known, filled, intervals} {}

double HeldBands::known(const Cell& cell) const {
  return value_at(band_.known, cell.row, cell.column);
}

double HeldBands::fill(const Cell& hole_cell) const {
  return value_at(band_.filled, hole_cell.row, hole_cell.column);
}

StreamedBands::StreamedBands(const CellStore& cells, const Fills& fills, const Settings& settings)
    : FileFills(cells.rows(), cells.columns(),
                std::max<std::int64_t>(1, settings.band_cells / cells.columns())),
      cells_(cells),
      fills_(fills),
      settings_(settings) {}

void StreamedBands::with_rows(RowRange rows, const Visit& visit) const {
  const Matrix known = cells_.band(rows);
  const RowRange all{0, columns()};
  FilledBlock filled = settings_.is_turned
                           ? fills_.block(transposed(known), all, rows, settings_.with_intervals)
                           : fills_.block(known, rows, all, settings_.with_intervals);
  if (settings_.is_turned) filled = transposed(filled.values, filled.intervals);
  visit({rows, known, filled.values, filled.intervals});
}

double StreamedBands::fill(const Cell& hole_cell) const {
  return fills_.at(settings_.is_turned ? Cell{hole_cell.column, hole_cell.row} : hole_cell);
}

MergedBands::MergedBands(const Bands& bands, std::span<const std::int64_t> order)
    : Bands(order.empty() ? bands.rows() : std::ssize(order), bands.columns(), bands.band_rows()),
      bands_(bands),
      order_(order) {}

void MergedBands::with_rows(RowRange rows, const Visit& visit) const {
  if (order_.empty()) {
    return bands_.with_rows(rows, [&](const Band& band) {
      const Matrix merged = with_fills(band.known, band.filled);
      visit({band.rows, merged, merged, no_intervals});
    });
  }
  Matrix picked = all_holes<double>(rows.size(), columns());
  auto& cells = std::get<DenseMatrix<double>>(picked);
  const auto order = order_.subspan(rows.begin, rows.size());
  bands_.for_runs({}, order, [&](const Context& /*context*/, const Band& band, RowRange run) {
    const auto merged = std::get<DenseMatrix<double>>(with_fills(band.known, band.filled));
    for (std::int64_t row = run.begin; row < run.end; ++row) {
      std::copy_n(&merged(order[row] - band.rows.begin, 0), columns(), &cells(row, 0));
    }
  });
  visit({rows, picked, picked, no_intervals});
}

}  // namespace gapless
