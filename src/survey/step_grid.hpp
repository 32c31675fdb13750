// From the times of a table's rows to places on a regular grid.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "gapless/table.hpp"

namespace gapless {

/// The point of a regular grid that each row is nearest to. No two rows share one.
struct Ticks {
  /// In the units of the time axis; 0 if rows are only taken to follow each other.
  double step = 0;
  double origin = 0;           ///< The time of tick 0.
  std::vector<double> of_row;  ///< Whole numbers, which a stray date may make vast.
};

/// On the grid that the times suggest. Irregular times give one tick after another.
Ticks ticks_of(const TimeAxis& axis);

/// On the grid with tick 0 at `origin`; nothing if the rows are too dense for it.
std::optional<Ticks> ticks_on(const TimeAxis& axis, double origin, double step);

Ticks consecutive_ticks(std::int64_t rows);

/// The rows of a table among the steps of a grid, whose other steps are empty.
struct StepGrid {
  std::vector<std::int64_t> step_of_row;
  /// The last row that is no stray. Later times are placed by their distance from it.
  std::int64_t anchor_row = 0;

  [[nodiscard]] std::int64_t steps() const { return step_of_row.back() + 1; }
};

/// Runs of skipped ticks that would swell the grid are shortened by whole periods.
StepGrid lay_out(const Ticks& ticks, std::int64_t period);

}  // namespace gapless
