#include "anomalies/judge.hpp"

#include <algorithm>
#include <utility>

#include "anomalies/excursions.hpp"
#include "anomalies/noise.hpp"
#include "anomalies/statistics.hpp"

namespace gapless::anomalies {

Judge::Judge(const Rows& rows, const SeriesNormal& normal, std::span<const float> loadings,
             const Samples& samples)
    : rows_(rows), normal_(normal), loadings_(loadings), samples_(samples) {
  if (std::ranges::any_of(samples.values, [&](double value) { return normal.is_outage(value); }))
    live_ = without_zeros(samples);
  rest_ = live().values;
  for (std::size_t at = 0; at < rest_.size(); ++at)
    rest_[at] -= expected_without_level(live().rows[at]);
  if (rows.level == LevelSource::own && normal.spread > 0)
    median_ = running_median(rest_, level_window);
  level_ = held_level(median_, normal);
}

void Judge::learn(SeriesNormal& normal) {
  std::vector<double> misses = rest_;
  for (std::size_t at = 0; at < median_.size(); ++at) misses[at] -= median_[at];
  if (median_.empty()) {
    learn_noise(std::move(misses), live().values, false, normal);
    return;
  }
  const Excursions excursions = excursions_of(median_, usual_spread(misses));
  const double noise = learn_noise(excursions.at_home(std::move(misses)),
                                   excursions.at_home(live().values), true, normal);
  normal.level_home = excursions.home;
  learn_level_limits(excursions.at_home(median_), noise, normal);
  level_ = held_level(std::exchange(median_, {}), normal);
  std::vector<double> distances = level_;
  for (double& distance : distances) distance -= normal.level_home;
  normal.level_spread = usual_spread(distances);
  normal.last_level = level_.back();
}

double Judge::noise_at(double expected) const {
  const double noise = normal_.noise * (1 + normal_.noise_growth * expected);
  return rows_.level == LevelSource::unknown ? std::hypot(noise, normal_.level_spread) : noise;
}

double Judge::memory() const {
  if (rows_.level != LevelSource::unknown || normal_.level_spread == 0) return normal_.noise_memory;
  const double level_share = normal_.level_spread / noise_at(std::max(normal_.centre, 0.0));
  return std::lerp(normal_.noise_memory, 1, level_share * level_share);
}

double Judge::expected_without_level(std::int64_t row) const {
  double shared = 0;
  for (std::int64_t factor = 0; factor < std::ssize(loadings_); ++factor) {
    shared += loadings_[factor] * rows_.scores(row, factor);
  }
  return normal_.usual_at(rows_.ticks[row]) + normal_.spread * shared;
}

double Judge::level_at(std::int64_t row, std::int64_t next) const {
  if (level_.empty())
    return rows_.level == LevelSource::saved ? normal_.last_level : normal_.level_home;
  if (next == std::ssize(level_)) return level_.back();
  const std::vector<std::int32_t>& known = live().rows;
  if (next == 0 || known[next] == row) return level_[next];
  return std::lerp(level_[next - 1], level_[next],
                   static_cast<double>(row - known[next - 1]) / (known[next] - known[next - 1]));
}

std::vector<double> Judge::surprises() const {
  constexpr double most = 1e100;  // Scores are squared and summed.
  std::vector<double> found(samples_.size());
  std::int64_t next = 0;
  for (std::size_t at = 0; at < found.size(); ++at) {
    const double value = samples_.values[at];
    const std::int64_t row = samples_.rows[at];
    const double level = level_at(row, next);
    const double rest = normal_.is_outage(value) ? -expected_without_level(row) : rest_[next++];
    const double miss = std::min(rest - level, value - normal_.lowest);
    if (miss == 0) continue;
    const double unit = noise_at(std::max(value - miss, 0.0));
    found[at] = unit > 0 ? std::clamp(miss / unit, -most, most) : std::copysign(lone_blip, miss);
  }
  return found;
}

double Judge::expected_at(std::int64_t row) const {
  return expected({row, row + 1}).front();
}

std::vector<double> Judge::expected(RowRange range) const {
  const std::vector<std::int32_t>& known = live().rows;
  std::vector<double> values;
  auto next = std::ranges::lower_bound(known, range.begin) - known.begin();
  for (std::int64_t row = range.begin; row < range.end; ++row) {
    if (next < std::ssize(known) && known[next] < row) ++next;
    values.push_back(std::max(expected_without_level(row) + level_at(row, next), normal_.lowest));
  }
  return values;
}

}  // namespace gapless::anomalies
