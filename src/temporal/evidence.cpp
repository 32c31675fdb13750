#include "temporal/evidence.hpp"

#include <algorithm>
#include <cmath>

#include "temporal/simple.hpp"

namespace gapless::temporal {
namespace {

std::vector<std::int64_t> known_steps(std::span<const float> series) {
  std::vector<std::int64_t> steps;
  for (std::int64_t step = 0; step < std::ssize(series); ++step) {
    if (!std::isnan(series[step])) steps.push_back(step);
  }
  return steps;
}

/// The candidates that a whole gap shares. It lies before `known[next]`.
void describe_gap(std::span<const float> series, std::span<const std::int64_t> known,
                  std::int64_t next, Evidence& evidence) {
  constexpr std::int64_t reach = 3;
  std::array<float, 2 * reach> around{evidence.habit->median};
  std::size_t count = 0;
  for (auto index = std::max<std::int64_t>(0, next - reach);
       index < std::min(next + reach, std::ssize(known)); ++index) {
    around[count++] = series[known[index]];
  }
  const std::span local(around.data(), std::max<std::size_t>(count, 1));
  auto& candidates = evidence.candidates;
  candidates[local_lowest] = std::ranges::min(local);
  candidates[local_highest] = std::ranges::max(local);
  candidates[local_median] = median_of(local);
  candidates[series_median] = evidence.habit->median;
}

}  // namespace

Witness::Witness(int threads, const Panel& known, const Habits& habits,
                 const ModelEstimates& models)
    : known_(known), habits_(habits), models_(models), company_(known.steps), stir_(known.steps) {
  Panel departures(known.series, known.steps);
  parallel_for(threads, known.series, [&](std::int64_t series) {
    const std::span<const float> values = known[series];
    const std::vector<std::int64_t> steps = known_steps(values);
    const Habit& habit = habits.of_series[series];
    for (std::size_t index = 0; index < steps.size(); ++index) {
      const float between = (values[steps[index > 0 ? index - 1 : index]] +
                             values[steps[std::min(index + 1, steps.size() - 1)]]) /
                            2;
      const float departure =
          (values[steps[index]] - between) / (habit.roughness * habit.size_near(between));
      departures[series][steps[index]] = std::clamp(departure, -3.0F, 3.0F);
    }
  });
  for_each_transposing(threads, known.series, known.steps, [&](auto series, auto step) {
    const float departure = departures[series][step];
    company_[step] += std::isnan(departure) ? 0 : 1;
    stir_[step] += std::isnan(departure) ? 0 : departure;
  });
  for (std::int64_t step = 0; step < known.steps; ++step) {
    stir_[step] /= company_[step] + 2;
    company_[step] /= static_cast<float>(known.series);
  }
}

std::vector<Evidence> Witness::of_series(std::int64_t series) const {
  constexpr float never = Evidence::never;
  const std::span<const float> values = known_[series];
  const std::span<const float> profile = habits_.profiles[series];
  const std::vector<std::int64_t> known = known_steps(values);
  std::vector<float> seasonal(values.begin(), values.end());
  interpolate_about(seasonal, profile);

  std::vector<Evidence> holes;
  holes.reserve(values.size() - known.size());
  Evidence evidence{.habit = &habits_.of_series[series]};
  auto& candidates = evidence.candidates;
  for (std::int64_t next = 0; next <= std::ssize(known); ++next) {
    const bool has_before = next > 0;
    const bool has_after = next < std::ssize(known);
    evidence.gap_start = has_before ? known[next - 1] + 1 : 0;
    const std::int64_t end = has_after ? known[next] : known_.steps;
    if (evidence.gap_start == end) continue;
    describe_gap(values, known, next, evidence);
    for (std::int64_t step = evidence.gap_start; step < end; ++step) {
      const std::size_t slot = step % profile.size();
      const float before = has_before  ? values[known[next - 1]]
                           : has_after ? values[end]
                                       : profile[slot];
      const float after = has_after ? values[end] : before;
      const float since = has_before ? static_cast<float>(step - known[next - 1]) : never;
      const float until = has_after ? static_cast<float>(end - step) : never;
      candidates[line] = before + (after - before) * since / (since + until);
      candidates[seasonal_line] = seasonal[step];
      candidates[seasonal_median] = profile[slot];
      candidates[lower_neighbour] = std::min(before, after);
      candidates[higher_neighbour] = std::max(before, after);
      candidates[nearest_neighbour] = since <= until ? before : after;
      for (int model = 0; model < model_count; ++model) {
        const float estimate =
            models_[model].series > 0 ? models_[model][series][step] : hole<float>;
        candidates[model] = std::isfinite(estimate) ? estimate : candidates[line];
      }
      if (evidence.habit->lowest >= 0) {
        for (float& candidate : candidates) candidate = std::max(candidate, 0.0F);
      }
      evidence.step = step;
      evidence.nearer = std::min(since, until);
      evidence.farther = std::max(since, until);
      evidence.phase = static_cast<float>(slot);
      evidence.company = company_[step];
      evidence.stir = stir_[step];
      holes.push_back(evidence);
    }
  }
  return holes;
}

}  // namespace gapless::temporal
