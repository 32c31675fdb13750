#include "robust/checks.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/require.hpp"

namespace gapless {
namespace {

bool is_positive(const std::optional<double>& option) {
  return !option || (*option > 0 && std::isfinite(*option));
}

}  // namespace

void check_options(const SeparationOptions& options) {
  require_option(is_positive(options.alpha), "alpha must be a number above 0");
  require_option(is_positive(options.rho), "rho must be a number above 0");
  const double tolerance = options.tolerance.value_or(0);
  require_option(tolerance >= 0 && tolerance < 1,
                 "the gap to stop at must be at least 0 and below 1");
  require_option(options.max_iterations >= 1 && options.max_iterations <= 1'000'000'000,
                 "the iterations must be from 1 to 1000000000");
}

void check_dictionary_width(std::int64_t columns) {
  if (columns <= most_dictionary_columns) return;
  throw Error(ErrorKind::bad_input, fmt::format("the dictionary has {} columns; keep at most {}",
                                                columns, most_dictionary_columns));
}

void check_cell(double value, std::int64_t row, std::int64_t column, std::string_view matrix) {
  if (std::abs(value) < 1e290) return;
  throw Error(ErrorKind::bad_input,
              fmt::format("row {}, column {} of {} is {}", row + 1, column + 1, matrix,
                          std::isnan(value) ? "a hole; fill it first, or leave the column out"
                                            : "too large to compute with"));
}

}  // namespace gapless
