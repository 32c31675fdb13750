#pragma once

#include <optional>

#include "io/csv_file.hpp"

namespace gapless {

/// The mark of most of the numbers that can have only one, as 1,5 and 0.125 can. Nothing if no
/// number shows it, and an error if it then matters, as it does for 1,234.
std::optional<char> find_decimal_mark(const Context& context, const CsvFile& file);

}  // namespace gapless
