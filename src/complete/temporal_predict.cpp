#include "complete/temporal_predict.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "backends/open_device.hpp"
#include "complete/temporal_estimator.hpp"
#include "gapless/error.hpp"

namespace gapless {
namespace {

// Nothing is fitted, so new steps take about this share of the arithmetic of a fast fit.
constexpr double share_of_a_fit = 0.25;

/// With tick 0 at the model's anchor.
Ticks ticks_for(const TimeAxis& axis, const TemporalPart& part) {
  if (part.step == 0) {
    // Irregular rows just follow each other: after the model's if they are later, else far away.
    constexpr double far_before = -1e9;
    Ticks ticks = consecutive_ticks(std::ssize(axis.times));
    const double first = axis.times.front() > part.anchor_time ? 1 : far_before;
    for (double& tick : ticks.of_row) tick += first;
    return ticks;
  }
  std::optional<Ticks> ticks = ticks_on(axis, part.anchor_time, part.step);
  if (!ticks) {
    throw Error(ErrorKind::bad_input,
                fmt::format("the table's rows lie closer together than the model's step; pass "
                            "--step {:g}{}, or make a model from a table like this one",
                            part.step, axis.is_clock ? "s" : ""));
  }
  return *std::move(ticks);
}

}  // namespace

void apply_temporal(const Job& job, const TimeAxis& axis, const TemporalPart& part,
                    const std::vector<std::int64_t>& match, Fitted& fitted) {
  const Ticks ticks = ticks_for(axis, part);
  const GridMap map{lay_out(ticks, part.period), match, part.units};
  const std::int64_t anchor = map.rows.anchor_row;
  const std::int64_t first_step =
      part.anchor_step + std::llround(ticks.of_row[anchor]) - map.rows.step_of_row[anchor];

  const auto device =
      open_device(job.context, share_of_a_fit * temporal::fit_operations(map.rows.steps(),
                                                                         std::ssize(part.units),
                                                                         {.is_fast = true}));
  DenseMatrix<float> storage;
  adopt_fills(job, map,
              temporal::extend(job.context, *device, part.learned, map.grid_of(job, storage),
                               first_step, job.level.has_value()),
              fitted);
  fitted.summary.device = device->name();
  fitted.summary.period = part.period;
}

}  // namespace gapless
