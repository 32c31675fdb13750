// The bytes for each cell are measured peaks, rounded up.
#include "complete/resident.hpp"

#include <algorithm>

#include "scale/budget.hpp"
#include "table/reshape.hpp"

namespace gapless {
namespace {

double time_series_bytes(const TableSize& size) {
  const double cells = static_cast<double>(size.rows) * size.columns;
  // The models of four groups of series are held at once, and their combination is learned from
  // a bounded number of cells.
  const double modelled = std::min(cells, 1024.0 * size.rows);
  return 40 * cells + 100 * modelled + 110 * std::min(cells, 5e5);
}

double low_rank_bytes(const TableSize& size, const FillOptions& options) {
  const bool is_given = options.rank && options.ridge;
  const bool is_wide = options.precision == Precision::float64 || options.tolerance < 1e-6;
  const bool is_plain = (options.method == Method::automatic || options.method == Method::als ||
                         options.method == Method::sgd) &&
                        options.parts.value_or(1) == 1 && !options.partition;
  const double copies = (is_given ? 1 : 2) + (is_plain ? 0 : 3);
  const auto stored = static_cast<double>(size.stored);
  const double cells = copies * stored * (size.is_sparse ? 44 : is_wide ? 10 : 6);
  const double hidden = 16 * std::min(stored, 1e6);

  const auto lines = static_cast<double>(size.rows + size.columns);
  const double likely_rank = std::min(32.0, 2 * stored / std::max(1.0, lines));
  // Each part has a factor of its own for the side that is not split.
  const bool may_split = options.partition || options.method == Method::lsh_sgd;
  const double shared = (options.parts.value_or(may_split ? 16 : 1) - 1.0) *
                        static_cast<double>(size.has_time ? size.rows : size.columns);
  const double factor =
      8 * (std::min(lines, 2 * stored) + shared) * (options.rank.value_or(likely_rank) + 2);
  return cells + hidden + (is_given ? 4 : 8) * factor;
}

}  // namespace

TableSize size_of(const Table& table) {
  return {.rows = row_count(table.values),
          .columns = column_count(table.values),
          .stored =
              std::visit([](const auto& cells) { return std::ssize(cells.values); }, table.values),
          .value_bytes = std::holds_alternative<DenseMatrix<float>>(table.values) ? 4 : 8,
          .is_sparse = std::holds_alternative<SparseMatrix>(table.values),
          .has_time = table.time.has_value()};
}

std::int64_t resident_bytes(const TableSize& size, const FillOptions& options, bool is_whole) {
  const bool is_temporal = size.has_time && !options.rank && !options.ridge &&
                           options.method != Method::als && options.method != Method::sgd;
  const auto stored = static_cast<double>(size.stored);
  const double cells = static_cast<double>(size.rows) * size.columns;
  double bytes = 32.0 * size.rows + 128.0 * size.columns;
  if (options.method == Method::interpolate) {
    bytes += 16 * stored + 16 * std::min(stored, 1e6);
  } else if (is_temporal && cells < 64 * stored) {
    bytes += time_series_bytes(size);
  } else {
    bytes += low_rank_bytes(size, options);
  }
  // A sparse table is either refused or kept sparse where its fills would be out of proportion.
  const double fills = std::min({cells, stored * stored, std::max(0x1p27, 20 * stored)});
  if (is_whole) bytes += fills * size.value_bytes * (options.level ? 3 : 1);
  return static_cast<std::int64_t>(std::min(bytes, 0x1p62));
}

void require_resident(const Context& context, std::string_view work, const FillOptions& options,
                      const Table& table, bool is_whole) {
  if (context.memory == 0) return;
  require_memory(work, bytes_of(table.values) + resident_bytes(size_of(table), options, is_whole),
                 host_budget(context));
}

}  // namespace gapless
