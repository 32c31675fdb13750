#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "crypto/bytes.hpp"
#include "gapless/table.hpp"

namespace gapless::federation {

/// The order in which all owners list the rows: by time, else by label, else as they come. Labels
/// that repeat cannot be matched, so with them the rows stay as they come too.
struct RowOrder {
  explicit RowOrder(const Table& table);

  std::vector<std::int64_t> rows;    ///< The table's row at each place.
  std::vector<std::int64_t> places;  ///< The place of each of the table's rows.
  std::string kind;                  ///< What names a row, such as "labels".
  crypto::Block digest{};            ///< Of those names, in this order.
};

}  // namespace gapless::federation
