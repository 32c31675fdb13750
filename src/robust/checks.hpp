// What constrained robust PCA refuses. Each function throws an error that says why.
#pragma once

#include <cstdint>
#include <string_view>

#include "gapless/separate.hpp"

namespace gapless {

void check_options(const SeparationOptions& options);
void check_dictionary_width(std::int64_t columns);
/// Refuses a hole, and a value too large for sums of them to be finite.
void check_cell(double value, std::int64_t row, std::int64_t column, std::string_view matrix);

}  // namespace gapless
