#include "complete/temporal_plan.hpp"

#include <fmt/core.h>

#include <cmath>

#include "gapless/error.hpp"
#include "survey/period.hpp"

namespace gapless {
namespace {

constexpr std::int64_t fewest_steps = 16;
// With less, there is nothing to learn a combination from.
constexpr std::int64_t fewest_steps_to_try = 48;
constexpr std::int64_t fewest_known_to_try = 400;
// The grid is dense, so a large one must not be nearly empty.
constexpr std::int64_t always_affordable_cells = 2'000'000;
constexpr std::int64_t most_cells_per_known = 50;

[[noreturn]] void reject_period(const std::string& cause) {
  throw Error(ErrorKind::bad_option, "--period " + cause);
}

std::optional<double> period_asked(const FillOptions& options, const Ticks& ticks) {
  if (!options.period_seconds) return options.period_steps;
  if (*options.period_seconds == 0) return 0;
  if (ticks.step == 0) {
    reject_period("as a time needs rows at regular times; pass --step, or give a number of rows");
  }
  return *options.period_seconds / ticks.step;
}

int checked_period(double steps, const Ticks& ticks) {
  if (steps == 0) return 0;
  if (steps < 1.5 || std::abs(steps - std::round(steps)) > 0.05) {
    reject_period(fmt::format("must be a whole number of steps, at least 2, and is {:g}", steps));
  }
  const std::int64_t held = lay_out(ticks, 0).steps();
  if (2 * std::round(steps) > static_cast<double>(held)) {
    reject_period(
        fmt::format("is {:g} steps, and the table's {} do not hold two of them; pass a "
                    "shorter one, or 0 for none",
                    steps, held));
  }
  return static_cast<int>(std::lround(steps));
}

}  // namespace

TemporalPlan plan_of(const Job& job, const FillOptions& options, const TimeAxis& axis) {
  const Ticks ticks = ticks_of(axis);
  const std::optional<double> asked = period_asked(options, ticks);
  const int period =
      asked ? checked_period(*asked, ticks)
            : static_cast<int>(find_period(job.context, job.table, job.profile, ticks));
  TemporalPlan plan{ticks.step, period, lay_out(ticks, period)};
  const std::int64_t anchor = plan.grid.anchor_row;
  plan.anchor_time =
      ticks.step > 0 ? ticks.origin + ticks.of_row[anchor] * ticks.step : axis.times[anchor];
  if (plan.grid.steps() < 2 * std::int64_t{period}) plan.period = 0;
  return plan;
}

std::optional<std::string> obstacle_to(Method method, const Job& job, const TemporalPlan& plan) {
  const bool is_optional = method == Method::automatic;
  const std::int64_t steps = plan.grid.steps();
  const std::int64_t known = job.profile.all.count();
  const std::int64_t cells = steps * std::ssize(job.profile.columns);
  const std::int64_t fewest = is_optional ? fewest_steps_to_try : fewest_steps;
  if (steps < fewest) {
    return fmt::format("needs {} time steps, and the table has {}; use --method interpolate",
                       fewest, steps);
  }
  if (is_optional && known < fewest_known_to_try) return "needs more known cells";
  if (cells > always_affordable_cells && cells / most_cells_per_known > known) {
    return fmt::format(
        "would make a grid of {} cells from {} known ones; pass a longer --step, or use --method "
        "interpolate or als",
        cells, known);
  }
  if (plan.period == 0 && (method == Method::seasonal || method == Method::tensor)) {
    return "needs a period, and the series show none that repeats; pass --period, or use --method "
           "gaussian";
  }
  return std::nullopt;
}

}  // namespace gapless
