#include "video/noise.hpp"

#include <algorithm>
#include <cmath>

#include "core/order_statistics.hpp"

namespace gapless {
namespace {

using frame_steps::Probe;

constexpr std::size_t remembered_frames = 15;

/// Black bars and burnt-out sky show no noise, and would hide that of the rest.
bool is_blank(const Probe& probe) {
  return (probe.level < 1 || probe.level > 254) && probe.difference < 0.5F;
}

/// 2% of white, about the least step that an eye sees: compression makes smaller ones at will. But
/// a dim scene, such as one of 12 bits in files of 16, has no larger ones.
float least_threshold(std::span<const Probe> probes) {
  constexpr float usual = 5;
  const float brightest = std::ranges::max(probes, {}, &Probe::level).level;
  const bool is_black = brightest < usual;
  return is_black ? usual : std::clamp(brightest / 12, 1.0F, usual);
}

/// Leaves, water and edges make the tail of real noise exponential and not Gaussian. Such a tail is
/// laid through the lower quartile and the median, which moving things hardly touch, and followed
/// to where one neighbourhood in a thousand is left.
float threshold_of(std::span<const Probe> probes) {
  std::vector<float> differences;
  for (const Probe& probe : probes) {
    if (!is_blank(probe)) differences.push_back(probe.difference);
  }
  // If nearly all is blank, what is left is more likely a thing than a picture.
  differences.resize(std::max(differences.size(), probes.size() * 3 / 10 + 1));
  const float median = upper_median(differences);
  const float scale = (median - value_at_share(differences, 0.25)) / std::log(0.75F / 0.5F);
  return median + scale * std::log(0.5F / 0.001F);
}

}  // namespace

void SensorNoise::observe(std::span<const Probe> probes, bool is_typical, bool is_crowded) {
  std::vector<Probe> clear(probes.begin(), probes.end());
  const auto is_covered = [&](const Probe& probe) { return probe.difference > 4 * threshold_; };
  if (is_crowded && !std::ranges::all_of(probes, is_covered)) std::erase_if(clear, is_covered);
  const float own = std::max(least_threshold(probes), threshold_of(clear));
  if (is_typical) recent_.push_back(own);
  if (recent_.size() > remembered_frames) recent_.pop_front();
  std::vector<float> values(recent_.begin(), recent_.end());
  // A median over frames is deaf to a repeated frame, a flash and the start of a new scene.
  threshold_ = values.empty() ? own : upper_median(values);
  is_drifting_ = own > 1.5F * threshold_;

  values.clear();
  for (std::size_t at = 0; at < backgrounds_.size(); ++at) {
    if (is_blank(probes[at]) && is_blank({0, backgrounds_[at]})) continue;
    values.push_back(std::abs(probes[at].level - backgrounds_[at]));
  }
  has_jumped_ = !values.empty() && upper_median(values) > threshold_ / 2;
  backgrounds_.resize(probes.size());
  std::ranges::transform(probes, backgrounds_.begin(), &Probe::level);
}

}  // namespace gapless
