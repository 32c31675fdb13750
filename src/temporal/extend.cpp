// New steps are filled in windows as long as the one that the fit left, so the cost depends on how
// many they are and not on the history. A window holds that last stretch of history wherever the
// new steps do not cover it. The Gaussian models are applied as they were saved. The tensor has
// no parameters to save, and is solved over the window.
#include <algorithm>

#include "core/progress.hpp"
#include "gapless/error.hpp"
#include "temporal/drift.hpp"
#include "temporal/group_fill.hpp"
#include "temporal/memory.hpp"
#include "temporal/tensor.hpp"

namespace gapless::temporal {
namespace {

std::int64_t round_down(std::int64_t value, std::int64_t unit) {
  return value - (value % unit + unit) % unit;
}

/// Where the history is taken to start. History that lies far from the new steps is moved up to
/// them by whole periods: it still shows their shape, and a gap is left so it implies no more.
std::int64_t history_start(const Memory& memory, std::int64_t first_step, std::int64_t end_step) {
  const std::int64_t period = memory.settings.period;
  const std::int64_t gap = first_step - (memory.window_start + memory.window_steps);
  const bool is_near = gap < 2 * period && end_step > memory.window_start;
  if (period == 0 || is_near) return memory.window_start;
  return memory.window_start + round_down(gap - period, period);
}

ModelEstimates apply_models(const Context& context, Device& device, const Memory& all,
                            const GroupMemory& memory, const Panel& known,
                            const std::vector<bool>& has_moved) {
  const Settings& settings = all.settings;
  ModelEstimates estimates;
  for (int model = 0; model < model_count; ++model) {
    if (!all.combination.used[model]) continue;
    estimates[model] =
        is_gaussian(model)
            ? Gaussian(context, device, settings.period, power_of(model), settings.is_fast)
                  .apply(memory.gaussians[model], known, has_moved)
            : complete_tensor(context, device, known, memory.group.habits.weights(),
                              settings.period, power_of(model), settings.is_fast);
  }
  return estimates;
}

Panel window_of(int threads, const GroupMemory& memory, std::int64_t history_offset,
                const DenseMatrix<float>& steps, std::int64_t offset) {
  const Panel& history = memory.history;
  Panel window(history.series, history.steps);
  copy_known(
      threads, steps, memory.group,
      {offset, std::max<std::int64_t>(offset, 0), std::min(offset + window.steps, steps.rows)},
      window);
  parallel_for(threads, window.series, [&](std::int64_t series) {
    for (std::int64_t step = 0; step < window.steps; ++step) {
      const bool is_new = step + offset >= 0 && step + offset < steps.rows;
      const std::int64_t past = step + history_offset;
      if (!is_new && past >= 0 && past < history.steps)
        window[series][step] = history[series][past];
    }
  });
  return window;
}

}  // namespace

Fills extend(const Context& context, Device& device, const Learned& learned,
             const DenseMatrix<float>& steps, std::int64_t first_step, bool wants_spreads) {
  const Memory memory = from_arrays(learned);
  if (steps.columns != memory.series) {
    throw Error(ErrorKind::bad_input,
                "the model is damaged: its parts disagree on the number of series");
  }
  const int threads = thread_count(context);
  const std::int64_t unit = std::max(memory.settings.period, 1);
  const std::int64_t length = memory.window_steps;
  const std::int64_t end_step = first_step + steps.rows;
  const std::int64_t history = history_start(memory, first_step, end_step);
  const auto start_to_reach = [&](std::int64_t end) {
    return round_down(end - length + unit - 1, unit);
  };

  Fills fills = unfilled_copy(steps, wants_spreads);
  for (std::int64_t next = first_step; next < end_step;) {
    // A window keeps a quarter of itself for what comes before, and an eighth for what follows.
    const std::int64_t latest =
        std::max(round_down(next - length / 4, unit), start_to_reach(next + 1));
    const std::int64_t start = std::min(latest, start_to_reach(end_step));
    const std::int64_t end =
        start + length >= end_step ? end_step : std::max(next + 1, start + length - length / 8);
    for (const GroupMemory& saved : memory.groups) {
      report_progress(context, "filling", static_cast<double>(next - first_step) / steps.rows);
      Panel known = window_of(threads, saved, start - history, steps, start - first_step);
      Group group = saved.group;
      const NewSteps new_steps{std::max<std::int64_t>(first_step - start, 0),
                               std::min(end_step - start, length)};
      const std::vector<bool> has_moved =
          follow_drift(threads, memory.settings.period, new_steps, known, group.habits);
      fill_group(threads, group, known,
                 apply_models(context, device, memory, saved, known, has_moved), memory.combination,
                 {start - first_step, next - first_step, end - first_step}, fills);
    }
    next = end;
  }
  return fills;
}

}  // namespace gapless::temporal
