#pragma once

#include <cstdint>

#include "core/parallel.hpp"
#include "survey/known_cells.hpp"

namespace gapless {

/// Calls `visit(cell)` for every hole of a table, from several threads.
template <class Visit>
void for_each_hole(const Context& context, const Table& table, const Visit& visit) {
  const KnownCells known(table);
  const auto visit_rows = [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; ++row) {
      std::int64_t next = 0;
      const auto visit_up_to = [&](std::int64_t column, double /*value*/) {
        for (; next < column; ++next) visit(Cell{row, next});
        ++next;
      };
      known.for_row(row, visit_up_to);
      visit_up_to(known.columns(), 0);
    }
  };
  parallel_ranges(thread_count(context), known.rows(), known.rows_per_task(), visit_rows);
}

}  // namespace gapless
