#include "anomalies/statistics.hpp"

#include <algorithm>
#include <cmath>

#include "core/order_statistics.hpp"

namespace gapless::anomalies {
namespace {

/// Toward an end no window is centred, and the median lags behind a trend. Carries the trend on to
/// `end` from `last`, the last centred place, where that fits far better.
void follow_trend(std::span<const double> values, std::int64_t last, std::int64_t end,
                  std::vector<double>& medians) {
  const std::int64_t inner = 2 * last - end;
  if (last == end || inner < 0 || inner >= std::ssize(values)) return;
  const double slope = (medians[last] - medians[inner]) / static_cast<double>(last - inner);
  const auto line = [&](std::int64_t at) {
    return medians[last] + slope * static_cast<double>(at - last);
  };
  const auto [from, to] = std::minmax(last, end);
  std::vector<double> off_flat;
  std::vector<double> off_line;
  for (std::int64_t at = from; at <= to; ++at) {
    off_flat.push_back(std::abs(values[at] - medians[last]));
    off_line.push_back(std::abs(values[at] - line(at)));
  }
  if (1.5 * median(off_line) >= median(off_flat)) return;
  for (std::int64_t at = from; at <= to; ++at) medians[at] = line(at);
}

/// `std::lower_bound` without its branches, which noise makes unpredictable.
double* place_for(std::span<double> sorted, double value) {
  double* place = sorted.data();
  for (std::size_t left = sorted.size(); left > 1; left -= left / 2)
    place += static_cast<std::size_t>(place[left / 2 - 1] < value) * (left / 2);
  return place + static_cast<std::size_t>(*place < value);
}

void replace_sorted(std::span<double> sorted, double leaving, double entering) {
  double* const from = std::min(place_for(sorted, leaving), &sorted.back());
  double* const to = place_for(sorted, entering);
  if (to > from) {
    *std::copy(from + 1, to, from) = entering;
  } else {
    std::copy_backward(to, from, from + 1);
    *to = entering;
  }
}

}  // namespace

double median(std::vector<double> values) {
  return values.empty() ? 0 : upper_median(values);
}

bool is_mostly_zero(std::span<const double> values) {
  return 2 * std::ranges::count(values, 0.0) > std::ssize(values);
}

double usual_peak(std::span<const double> values) {
  const std::size_t stretches = std::min<std::size_t>(values.size(), 32);
  if (stretches == 0) return 0;
  std::vector<double> peaks(stretches);
  for (std::size_t stretch = 0; stretch < stretches; ++stretch) {
    const std::size_t end = (stretch + 1) * values.size() / stretches;
    for (std::size_t at = stretch * values.size() / stretches; at < end; ++at) {
      peaks[stretch] = std::max(peaks[stretch], std::abs(values[at]));
    }
  }
  std::ranges::sort(peaks, std::greater());
  return peaks[(stretches + 4) / 8];
}

double usual_spread(std::span<const double> values) {
  const double cap = 6 * usual_peak(values);
  if (cap == 0) return 0;
  double squares = 0;
  for (const double value : values) {
    const double share = std::min(std::abs(value) / cap, 1.0);
    squares += share * share;
  }
  return cap * std::sqrt(squares / static_cast<double>(values.size()));
}

double reined(double value, double reach) {
  const double size = std::abs(value);
  return size <= reach ? value : std::copysign(std::max(2 * reach - size, 0.0), value);
}

std::vector<double> running_median(std::span<const double> values, std::int64_t window) {
  const std::int64_t count = std::ssize(values);
  if (count <= window) return std::vector(count, median({values.begin(), values.end()}));
  // A long window holds only every few values, so that a step costs the same at any length.
  const std::int64_t stride = std::max<std::int64_t>(1, window / 64);
  const std::int64_t half = (window - 1) / 2 / stride * stride;
  std::vector<double> held;
  for (std::int64_t at = 0; at <= 2 * half; at += stride) held.push_back(values[at]);
  std::ranges::sort(held);
  std::vector<double> medians(count, held[held.size() / 2]);
  std::int64_t centre = half;
  for (; centre + half + stride < count; centre += stride) {
    const double before = held[held.size() / 2];
    replace_sorted(held, values[centre - half], values[centre + half + stride]);
    medians[centre + stride] = held[held.size() / 2];
    for (std::int64_t step = 1; step < stride; ++step) {
      medians[centre + step] = std::lerp(before, held[held.size() / 2],
                                         static_cast<double>(step) / static_cast<double>(stride));
    }
  }
  std::fill(medians.begin() + centre, medians.end(), medians[centre]);
  follow_trend(values, half, 0, medians);
  follow_trend(values, centre, count - 1, medians);
  return medians;
}

}  // namespace gapless::anomalies
