// Between a grid and the panel of one group: what fitting and extending share.
#pragma once

#include <cstdint>

#include "temporal/combination.hpp"
#include "temporal/fit.hpp"
#include "temporal/groups.hpp"

namespace gapless::temporal {

/// Where a panel lies on a grid: its step `step` is the grid's row `step + offset`.
struct Overlap {
  std::int64_t offset = 0;
  std::int64_t first_row = 0;
  std::int64_t end_row = 0;
};

/// Copies known cells into the panel, in their series' units.
void copy_known(int threads, const DenseMatrix<float>& grid, const Group& group,
                const Overlap& overlap, Panel& panel);

Fills unfilled_copy(const DenseMatrix<float>& grid, bool wants_spreads);

/// Writes the verdict on each hole of the panel into the holes of `fills`.
void fill_group(int threads, const Group& group, const Panel& known, const ModelEstimates& models,
                const Combination& combination, const Overlap& overlap, Fills& fills);

}  // namespace gapless::temporal
