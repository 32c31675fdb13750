#include "federation/row_order.hpp"

#include <algorithm>
#include <numeric>

#include "core/cells.hpp"

namespace gapless::federation {

RowOrder::RowOrder(const Table& table)
    : rows(row_count(table.values)), places(rows.size()), kind("position") {
  std::iota(rows.begin(), rows.end(), 0);
  if (table.time) {
    kind = table.time->is_clock ? "timestamps" : "step numbers";
    digest = crypto::digest({std::as_bytes(std::span(table.time->times))});
  } else if (!table.row_labels.empty()) {
    kind = "labels";
    const auto label = [&](std::int64_t row) -> const std::string& {
      return table.row_labels[row];
    };
    std::ranges::sort(rows, {}, label);
    if (std::ranges::adjacent_find(rows, {}, label) != rows.end()) {
      kind = "labels that repeat";
      std::iota(rows.begin(), rows.end(), 0);
    }
    std::string listed;
    for (const std::int64_t row : rows) {
      listed.append(std::to_string(label(row).size())).append(":").append(label(row));
    }
    digest = crypto::digest({crypto::bytes_of(listed)});
  }
  for (std::int64_t place = 0; place < std::ssize(rows); ++place) places[rows[place]] = place;
}

}  // namespace gapless::federation
