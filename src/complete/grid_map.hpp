#pragma once

#include <cstdint>
#include <vector>

#include "complete/job.hpp"
#include "complete/temporal_part.hpp"
#include "survey/step_grid.hpp"

namespace gapless {

/// Leaves each series as it is, unless float32 would lose it to a large offset or to its size.
std::vector<SeriesUnit> units_of(const Profile& profile);

/// How the cells of a table map to the engine's grid of steps by series, and back.
struct GridMap {
  StepGrid rows;
  std::vector<std::int64_t> series_of_column;  ///< `Cell::unseen` for one that the grid lacks.
  std::vector<SeriesUnit> units;               ///< One for each series.

  [[nodiscard]] Cell on_grid(const Cell& cell) const {
    return {rows.step_of_row[cell.row], series_of_column[cell.column]};
  }

  /// The table's own values if they can serve as the grid, and else `storage`, filled with it.
  const DenseMatrix<float>& grid_of(const Job& job, DenseMatrix<float>& storage) const;

 private:
  [[nodiscard]] bool is_identity() const;
  [[nodiscard]] DenseMatrix<float> make_grid(const Job& job) const;
};

}  // namespace gapless
