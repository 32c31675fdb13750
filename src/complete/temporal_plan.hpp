// Whether and how the methods for time series can work on a table.
#pragma once

#include <optional>
#include <string>

#include "complete/job.hpp"
#include "survey/step_grid.hpp"
#include "temporal/fit.hpp"

namespace gapless {

constexpr bool is_temporal(Method method) {
  return method == Method::seasonal || method == Method::tensor || method == Method::gaussian ||
         method == Method::blend;
}

struct TemporalPlan {
  double step = 0;  ///< As in `Ticks`.
  int period = 0;
  StepGrid grid;
  double anchor_time = 0;  ///< That of the grid's anchor row, without its jitter.
};

/// Throws if the period that was asked for does not suit the table.
TemporalPlan plan_of(const Job& job, const FillOptions& options, const TimeAxis& axis);

/// Why `method` cannot fill the table, in words that follow its name. `automatic` asks whether the
/// blend is worth a try.
std::optional<std::string> obstacle_to(Method method, const Job& job, const TemporalPlan& plan);

}  // namespace gapless
