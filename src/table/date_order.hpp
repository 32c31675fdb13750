// Whether 03/04/2024 is in March or in April, from the other dates of its column.
#pragma once

#include <span>
#include <string>

#include "table/timestamp.hpp"

namespace gapless {

struct DateOrderFinding {
  DateOrder order = DateOrder::automatic;
  bool is_in_doubt = false;  ///< Another order is as likely.
  /// What speaks for the order, if another is possible too.
  std::string_view reason;
  std::size_t witness = 0;  ///< A timestamp that the other order reads differently.
  DateOrder other = DateOrder::automatic;
};

DateOrderFinding find_date_order(std::span<const Timestamp> stamps);

/// What `--date-order` calls it.
std::string_view option_value(DateOrder order);

}  // namespace gapless
