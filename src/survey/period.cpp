// A period's strength is how far the autocorrelation at its multiples stands above that of the lags
// around them. It comes to the share of the variance that a repeating profile explains, and trends
// and slow drifts cancel out of it.
#include "survey/period.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "survey/autocorrelation.hpp"

namespace gapless {
namespace {

constexpr double seconds_per_day = 86'400;

struct Evidence {
  double strength = 0;
  double chance = 1;  ///< The standard deviation of `strength` for white noise.
  double swing = 1;  ///< The share of the variance that lies in cycles about this short or shorter.
};

class Comb {
 public:
  explicit Comb(Autocorrelation correlation) : correlation_(std::move(correlation)) {
    for (std::size_t lag = 0; lag < correlation_.values.size(); ++lag) {
      // Lag 0 is 1 by definition, and says nothing.
      const double weight = lag > 0 && correlation_.pairs[lag] > 0 ? 1 : 0;
      sums_.push_back(sums_.back() + weight * correlation_.values[lag]);
      counts_.push_back(counts_.back() + weight);
    }
  }

  [[nodiscard]] std::int64_t lags() const { return std::ssize(correlation_.values); }

  [[nodiscard]] Evidence evidence_for(std::int64_t period) const {
    return weigh(period, period, multiples_of(period, period));
  }

  /// The best of the periods near `rough`, all judged alike so that one step can decide.
  [[nodiscard]] std::int64_t sharpened(std::int64_t rough) const {
    const std::int64_t slack = rough / 16;
    const std::int64_t multiples = multiples_of(rough + slack, rough);
    std::int64_t best = rough;
    for (std::int64_t period = rough - slack; period <= rough + slack; ++period) {
      if (weigh(period, rough, multiples).strength > weigh(best, rough, multiples).strength) {
        best = period;
      }
    }
    return best;
  }

 private:
  /// How many have room for a window around them.
  [[nodiscard]] std::int64_t multiples_of(std::int64_t period, std::int64_t window) const {
    return (lags() - 1 - window / 2) / period;
  }

  [[nodiscard]] Evidence weigh(std::int64_t period, std::int64_t window,
                               std::int64_t multiples) const {
    double excess = 0;
    double pairs = 0;
    for (std::int64_t lag = period; lag <= multiples * period; lag += period) {
      excess += correlation_.pairs[lag] * (correlation_.values[lag] - mean_around(lag, window));
      pairs += correlation_.pairs[lag];
    }
    if (pairs == 0) return {};
    return {excess / pairs, 1 / std::sqrt(pairs), 1 - mean_around(period, window)};
  }

  [[nodiscard]] double mean_around(std::int64_t lag, std::int64_t window) const {
    const auto in_window = [&](const std::vector<double>& totals) {
      const auto within = [&](std::int64_t reach) {
        return totals[lag + reach + 1] - totals[lag - reach];
      };
      return within(window / 2) + within((window - 1) / 2);
    };
    return in_window(sums_) / std::max(1.0, in_window(counts_));
  }

  Autocorrelation correlation_;
  std::vector<double> sums_{0};
  std::vector<double> counts_{0};
};

/// By period, and 0 where chance explains it: a slow drift seems to repeat a few times by luck.
std::vector<double> sure_strengths(const Comb& comb) {
  const double steps = 4.0 / 3 * static_cast<double>(comb.lags());
  std::vector<double> strengths(static_cast<std::size_t>(steps / 2.9) + 1);
  for (std::int64_t period = 2; period < std::ssize(strengths); ++period) {
    const Evidence found = comb.evidence_for(period);
    const double luck = found.swing * (0.02 + static_cast<double>(period) / steps);
    if (found.strength > std::max(luck, 0.005) + 4 * found.chance) {
      strengths[period] = found.strength;
    }
  }
  return strengths;
}

/// Multiples of a period are as strong as itself, so this is the shortest of the strong ones.
std::int64_t shortest_strong(const std::vector<double>& strengths) {
  const auto begin = strengths.begin();
  const double best = *std::max_element(begin, strengths.end());
  if (best == 0) return 0;
  const auto first =
      std::find_if(begin, strengths.end(), [&](double at) { return at > 0.7 * best; });
  const auto end = first + std::min((first - begin) / 3 + 1, strengths.end() - first);
  const std::int64_t period = std::max_element(first, end) - begin;
  // Two rush hours a day are not a cycle of half a day.
  for (std::int64_t twice = 2 * period - 1; twice <= 2 * period + 1; ++twice) {
    if (twice < std::ssize(strengths) && strengths[twice] > 1.2 * strengths[period]) {
      return std::max_element(begin + twice, std::min(begin + twice + 3, strengths.end())) - begin;
    }
  }
  return period;
}

/// 0 unless the day is a whole number of steps.
std::int64_t steps_per_day(const Table& table, const Ticks& ticks) {
  if (!table.time || !table.time->is_clock) return 0;
  const double steps = seconds_per_day / ticks.step;
  const bool is_whole = steps > 1.5 && steps < 1e9 && std::abs(steps - std::round(steps)) < 0.05;
  return is_whole ? std::llround(steps) : 0;
}

}  // namespace

std::int64_t find_period(const Context& context, const Table& table, const Profile& profile,
                         const Ticks& ticks) {
  if (ticks.step == 0) return 0;
  const std::int64_t day = steps_per_day(table, ticks);
  const StepGrid grid = lay_out(ticks, day <= std::ssize(ticks.of_row) ? day : 0);
  const Comb comb(pooled_autocorrelation(context, table, profile, grid));
  const std::vector<double> strengths = sure_strengths(comb);
  const std::int64_t rough = shortest_strong(strengths);
  const std::int64_t period = rough > 0 ? comb.sharpened(rough) : 0;
  if (day == 0 || grid.steps() < 2 * day) return period;

  const Evidence daily = comb.evidence_for(day);
  const bool is_shown = daily.strength > 0.003 + 3 * daily.chance;
  const bool is_outdone = period % day != 0 && strengths[rough] > 3 * daily.strength;
  return is_shown && !is_outdone ? day : period;
}

}  // namespace gapless
