#include <algorithm>
#include <utility>

#include "core/progress.hpp"
#include "large/large_job.hpp"
#include "scale/budget.hpp"
#include "survey/check_table.hpp"
#include "table/reshape.hpp"

namespace gapless {
namespace {

LargeJob job_of(const Context& context, const FillOptions& options, const Table& table,
                const CellStore& cells, std::optional<std::span<const Cell>> wanted) {
  check_layout(table);
  return {.context = context,
          .options = options,
          .table = table,
          .cells = cells,
          .world = lone_world(),
          .host_bytes = host_budget(context),
          .sizing_bytes = sizing_bytes(context, lone_world()),
          .wanted = wanted};
}

/// `band` goes below the rows that `whole` has, which are none at first.
void stack(Matrix& whole, const Matrix& band, std::int64_t rows) {
  if (row_count(whole) > 0) return append_rows(whole, band);
  whole = band;
  std::visit([&](auto& cells) { cells.values.reserve(rows * cells.columns); }, whole);
}

}  // namespace

FilledTable fill(const Context& context, const FillOptions& options, const Table& table) {
  const HeldCells cells(table.values);
  const LargeJob job = job_of(context, options, table, cells, std::nullopt);
  if (!is_large(job)) return fill_resident(context, options, table);

  LargeFill large = fill_large(job);
  FilledTable result{{}, std::move(large.summary), large.model.value_or(Model(nullptr))};
  if (options.level) result.intervals.emplace();
  const std::int64_t band_rows = std::max<std::int64_t>(1, job.output_values() / cells.columns());
  for (std::int64_t first = 0; first < cells.rows(); first += band_rows) {
    report_progress(context, "filling", static_cast<double>(first) / cells.rows());
    const RowRange rows{first, std::min(cells.rows(), first + band_rows)};
    const FilledBlock band = large.fills->block(cells.band(rows), rows, {0, cells.columns()}, true);
    stack(result.values, band.values, cells.rows());
    if (!result.intervals || !band.intervals) continue;
    stack(result.intervals->lower, band.intervals->lower, cells.rows());
    stack(result.intervals->upper, band.intervals->upper, cells.rows());
  }
  return result;
}

FilledCells fill(const Context& context, const FillOptions& options, const Table& table,
                 std::span<const Cell> wanted) {
  const HeldCells cells(table.values);
  const LargeJob job = job_of(context, options, table, cells, wanted);
  if (!is_large(job)) return fill_resident(context, options, table, wanted);
  LargeFill large = fill_large(job);
  return {std::move(large.answers), std::move(large.summary), large.model.value_or(Model(nullptr))};
}

}  // namespace gapless
