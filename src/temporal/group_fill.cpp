#include "temporal/group_fill.hpp"

#include <algorithm>
#include <cmath>

namespace gapless::temporal {

void copy_known(int threads, const DenseMatrix<float>& grid, const Group& group,
                const Overlap& overlap, Panel& panel) {
  for_each_transposing(threads, panel.series, overlap.end_row - overlap.first_row,
                       [&](auto series, auto place) {
                         const std::int64_t row = overlap.first_row + place;
                         panel[series][row - overlap.offset] =
                             grid(row, group.members[series]) / group.habits.of_series[series].unit;
                       });
}

Fills unfilled_copy(const DenseMatrix<float>& grid, bool wants_spreads) {
  Fills fills{grid, {}};
  if (wants_spreads)
    fills.spreads = {grid.rows, grid.columns, std::vector(grid.values.size(), hole<float>)};
  return fills;
}

void fill_group(int threads, const Group& group, const Panel& known, const ModelEstimates& models,
                const Combination& combination, const Overlap& overlap, Fills& fills) {
  const Witness witness(threads, known, group.habits, models);
  const bool wants_spreads = !fills.spreads.values.empty();
  Panel estimates(known.series, known.steps);
  Panel spreads(wants_spreads ? known.series : 0, known.steps);
  parallel_for(threads, known.series, [&](std::int64_t series) {
    const Habit& habit = group.habits.of_series[series];
    std::vector<Evidence> holes = witness.of_series(series);
    std::erase_if(holes, [&](const Evidence& hole) {
      return hole.step + overlap.offset < overlap.first_row ||
             hole.step + overlap.offset >= overlap.end_row;
    });
    const std::vector<Verdict> verdicts = combination.judge(holes, wants_spreads);
    for (std::size_t index = 0; index < holes.size(); ++index) {
      estimates[series][holes[index].step] =
          habit.unit * habit.within_reason(verdicts[index].estimate);
      if (wants_spreads) spreads[series][holes[index].step] = habit.unit * verdicts[index].spread;
    }
  });
  for_each_transposing(
      threads, known.series, overlap.end_row - overlap.first_row, [&](auto series, auto place) {
        const std::int64_t row = overlap.first_row + place;
        const float estimate = estimates[series][row - overlap.offset];
        if (std::isnan(estimate)) return;
        fills.values(row, group.members[series]) = estimate;
        if (wants_spreads)
          fills.spreads(row, group.members[series]) = spreads[series][row - overlap.offset];
      });
}

}  // namespace gapless::temporal
