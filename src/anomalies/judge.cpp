#include "anomalies/judge.hpp"

#include <algorithm>
#include <numeric>

#include "anomalies/statistics.hpp"

namespace gapless::anomalies {
namespace {

/// What the one blip of a flat series scores: too little to be listed unless it lasts.
constexpr double lone_blip = 5;

/// For misses that are mostly zero, whose spread would make an event of every burst.
double noise_of_bursts(const std::vector<double>& misses) {
  std::vector<double> peaks;
  for (std::size_t at = 0; at < misses.size(); ++at) {
    if (misses[at] == 0) continue;
    if (at == 0 || misses[at - 1] == 0) peaks.push_back(0);
    peaks.back() = std::max(peaks.back(), std::abs(misses[at]));
  }
  if (peaks.empty()) return 0;
  std::ranges::sort(peaks);
  const double commonness = std::min(static_cast<double>(peaks.size()) / lone_blip, 1.0);
  return std::max(usual_peak(misses), commonness * peaks[(peaks.size() - 1) * 9 / 10]);
}

/// Counts and rates are noisier where they are high. Fits a line to the sizes of the misses, of
/// which at least a fifth stays at 0.
double growth_of(const std::vector<double>& misses, const std::vector<double>& expected) {
  const auto count = static_cast<double>(misses.size());
  const double mean = std::accumulate(expected.begin(), expected.end(), 0.0) / count;
  const double cap = usual_peak(misses);
  if (count < level_window || mean <= 0 || cap == 0) return 0;
  double sizes = 0;
  double products = 0;
  double squares = 1;  // A ridge, for series that hardly vary.
  for (std::size_t at = 0; at < misses.size(); ++at) {
    const double size = std::min(std::abs(misses[at]) / cap, 1.0);
    const double height = expected[at] / mean - 1;
    sizes += size;
    products += size * height;
    squares += height * height;
  }
  const double share = std::clamp(products / squares / (sizes / count), 0.0, 0.8);
  return share / (1 - share) / mean;
}

double noise_of(const std::vector<double>& misses, const SeriesNormal& normal) {
  if (normal.spread == 0) {
    // A series that holds a value other than 0 has a size to measure its changes by.
    const double size = std::abs(normal.centre);
    const double bursts = noise_of_bursts(misses);
    return std::max(usual_peak(misses) == 0 && size > 0 ? std::min(bursts, size / 20) : bursts,
                    size / 100);
  }
  if (is_mostly_zero(misses)) return std::max(noise_of_bursts(misses), normal.spread / 20);
  return std::max(usual_spread(misses), normal.spread / 200);
}

}  // namespace

Judge::Judge(const Rows& rows, const SeriesNormal& normal, std::span<const float> loadings,
             const Samples& samples)
    : rows_(rows), normal_(normal), loadings_(loadings), samples_(samples), rest_(samples.size()) {
  for (std::int64_t at = 0; at < samples.size(); ++at) {
    rest_[at] = samples.values[at] - expected_without_level(samples.rows[at]);
  }
  if (has_own_level()) median_ = running_median(rest_, level_window);
  hold_level_back();
}

bool Judge::has_own_level() const {
  return rows_.level == LevelSource::own && normal_.spread > 0;
}

// A median follows any change that lasts, so on its own it would pass an outage for normal.
void Judge::hold_level_back() {
  level_.assign(rest_.size(), rows_.level == LevelSource::saved ? normal_.last_level : 0);
  for (std::size_t at = 0; at < median_.size(); ++at) {
    const double wanted = reined(median_[at], normal_.level_reach);
    const double before = at > 0 ? level_[at - 1] : wanted;
    level_[at] = std::clamp(wanted, before - normal_.level_pace, before + normal_.level_pace);
  }
}

void Judge::learn(SeriesNormal& normal) {
  std::vector<double> misses = rest_;
  for (std::size_t at = 0; at < median_.size(); ++at) misses[at] -= median_[at];
  const double usual_noise = noise_of(misses, normal);
  normal.noise = usual_noise;
  if (normal.lowest == 0 && !median_.empty() && usual_noise <= usual_spread(misses)) {
    std::vector<double> expected(misses.size());
    for (std::size_t at = 0; at < misses.size(); ++at) {
      expected[at] = std::max(samples_.values[at] - misses[at], 0.0);
    }
    normal.noise_growth = growth_of(misses, expected);
    for (std::size_t at = 0; at < misses.size(); ++at)
      misses[at] /= 1 + normal.noise_growth * expected[at];
    normal.noise = std::max(usual_spread(misses), usual_noise / 8);
  }
  if (median_.empty()) return;
  std::vector<double> moves(median_.size());
  std::adjacent_difference(median_.begin(), median_.end(), moves.begin());
  moves[0] = 0;
  normal.level_reach = 1.5 * usual_peak(median_) + 2 * usual_noise;
  normal.level_pace = 1.5 * usual_peak(moves) + usual_noise / 8;
  hold_level_back();
  normal.level_spread = usual_spread(level_);
  normal.last_level = level_.back();
}

double Judge::noise_at(double expected) const {
  const double noise = normal_.noise * (1 + normal_.noise_growth * expected);
  return rows_.level == LevelSource::unknown ? std::hypot(noise, normal_.level_spread) : noise;
}

double Judge::expected_without_level(std::int64_t row) const {
  double shared = 0;
  for (std::int64_t factor = 0; factor < std::ssize(loadings_); ++factor) {
    shared += loadings_[factor] * rows_.scores(row, factor);
  }
  return normal_.usual_at(rows_.ticks[row]) + normal_.spread * shared;
}

double Judge::expected_at(std::int64_t sample) const {
  return std::max(expected_without_level(samples_.rows[sample]) + level_[sample], normal_.lowest);
}

std::vector<double> Judge::surprises() const {
  constexpr double most = 1e100;  // Scores are squared and summed.
  std::vector<double> found(rest_.size());
  for (std::size_t at = 0; at < found.size(); ++at) {
    const double value = samples_.values[at];
    const double miss = std::min(rest_[at] - level_[at], value - normal_.lowest);
    if (miss == 0) continue;
    const double unit = noise_at(std::max(value - miss, 0.0));
    found[at] = unit > 0 ? std::clamp(miss / unit, -most, most) : std::copysign(lone_blip, miss);
  }
  return found;
}

std::vector<double> Judge::expected(RowRange range) const {
  const std::vector<std::int32_t>& known = samples_.rows;
  std::vector<double> values;
  auto next = std::ranges::lower_bound(known, range.begin) - known.begin();
  for (std::int64_t row = range.begin; row < range.end; ++row) {
    if (next < samples_.size() && known[next] < row) ++next;
    double level = rows_.level == LevelSource::saved ? normal_.last_level : 0;
    if (next > 0 && next < samples_.size()) {
      const double share =
          static_cast<double>(row - known[next - 1]) / (known[next] - known[next - 1]);
      level = std::lerp(level_[next - 1], level_[next], share);
    } else if (!known.empty()) {
      level = next == 0 ? level_.front() : level_.back();
    }
    values.push_back(std::max(expected_without_level(row) + level, normal_.lowest));
  }
  return values;
}

}  // namespace gapless::anomalies
