#include "complete/limits.hpp"

#include <cmath>

namespace gapless {

bool Limits::is_too_long(const Gap& gap, const std::vector<double>& times) const {
  if (!limits_gaps()) return false;
  const double first = gap.before.exists() ? gap.before.time + step : times.front();
  const double end = gap.after.exists() ? gap.after.time : times.back() + step;
  // In whole steps, so that jitter in the timestamps decides nothing.
  return std::round((end - first) / step) > max_gap / step + 1e-9;
}

Limits limits_of(const FillOptions& options, const Table& table, const Profile& profile) {
  Limits limits{.bounds = {options.min.value_or(-unlimited), options.max.value_or(unlimited)}};
  if (!options.min && profile.all.min() >= 0 && limits.bounds.max >= 0) {
    limits.bounds.min = 0;
    limits.min_is_inferred = true;
  }
  if (table.time) {
    const double step = usual_step(*table.time);
    limits.step = step > 0 ? step : 1;
    limits.max_gap = std::min(options.max_gap_steps.value_or(unlimited) * limits.step,
                              options.max_gap_seconds.value_or(unlimited));
  }
  return limits;
}

}  // namespace gapless
