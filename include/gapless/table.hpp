#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "gapless/matrix.hpp"

namespace gapless {

/// When each row of a table was measured.
struct TimeAxis {
  std::vector<double> times;  ///< One per row, strictly increasing; steps may be skipped.
  bool is_clock = false;      ///< Seconds since 1970 if true, else plain step numbers.
};

/// Measurements with holes. With a time axis, rows are time steps and columns are series.
struct Table {
  Matrix values;
  std::vector<std::string> row_labels;     ///< Empty when rows are only numbered.
  std::vector<std::string> column_labels;  ///< Empty when columns are only numbered.
  std::optional<TimeAxis> time;
};

/// A place in a table.
struct Cell {
  static constexpr std::int64_t unseen = -1;  ///< A label that the table does not have.

  std::int64_t row = 0;
  std::int64_t column = 0;
};

enum class CellStatus {
  known,
  filled,
  fallback,  ///< Its row or column has no known value, so it is only an average.
  unfilled,
};

struct Answer {
  double value = 0;  ///< NaN when unfilled.
  CellStatus status = CellStatus::unfilled;
  // The ends of its interval, if a level was asked for; NaN where there is none.
  double lower = std::numeric_limits<double>::quiet_NaN();
  double upper = std::numeric_limits<double>::quiet_NaN();
};

}  // namespace gapless
