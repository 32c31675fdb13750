#include "temporal/bands.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/arithmetic.hpp"

namespace gapless::temporal {
namespace {

constexpr int plain_coarse_bands = Bands::coarse_count - 2;
constexpr int plain_fine_bands = 14;

std::vector<int> radices_of(std::int64_t length) {
  std::vector<int> radices;
  for (; length % 4 == 0; length /= 4) radices.push_back(4);
  for (int radix = 2; length > 1; ++radix) {
    for (; length % radix == 0; length /= radix) radices.push_back(radix);
  }
  return radices;
}

/// The transform's cost grows with the largest factor of its length.
std::int64_t next_with_small_factors(std::int64_t count) {
  while (std::ranges::max(radices_of(count)) > 13) ++count;
  return count;
}

std::int64_t circle_length(std::int64_t steps, int period) {
  if (period > 0)
    return period * next_with_small_factors(ceil_div(steps, period) + ceil_div(16, period));
  return 16 * next_with_small_factors(ceil_div(steps + steps / 16, 16) + 1);
}

/// 0 below `lowest`, and from there `count` - 1 bands of equal ratio up to `highest`.
int geometric_band(double value, double lowest, double highest, int count) {
  if (value < lowest) return 0;
  const double share = std::log(value / lowest) / std::log(std::max(highest / lowest, 2.0));
  return std::min(count - 1, 1 + static_cast<int>(share * (count - 1)));
}

}  // namespace

Bands::Bands(std::int64_t steps, int period)
    : length(circle_length(steps, period)),
      radices(radices_of(length)),
      wave_rows(length),
      coarse_starts(coarse_count + 1),
      fine_of_row(length),
      harmonic_spacing(period > 0 ? length / period : 0) {
  constexpr std::array harmonic_limits{2, 4, 8, 16};
  fine_count = plain_fine_bands + static_cast<int>(harmonic_limits.size()) + 1;
  const double slowest_cycle = period > 0 ? std::max(period / 1.5, 16.0) : 64;
  std::vector<int> coarse(length);
  std::vector<int> fine(length);
  for (std::int64_t index = 0; index < length; ++index) {
    const double angle = -2 * std::numbers::pi * index / length;
    roots.insert(roots.end(),
                 {static_cast<float>(std::cos(angle)), static_cast<float>(std::sin(angle))});
    const std::int64_t frequency = std::min(index, length - index);
    if (is_harmonic(frequency)) {
      const std::int64_t harmonic = frequency / harmonic_spacing;
      coarse[index] = plain_coarse_bands + (harmonic > 6 ? 1 : 0);
      fine[index] =
          plain_fine_bands + static_cast<int>(std::ranges::lower_bound(harmonic_limits, harmonic) -
                                              harmonic_limits.begin());
    } else {
      coarse[index] =
          geometric_band(frequency, length / slowest_cycle, length / 2.0, plain_coarse_bands);
      fine[index] = geometric_band(frequency, 4, length / 2.0, plain_fine_bands);
    }
    ++coarse_starts[coarse[index] + 1];
  }
  std::partial_sum(coarse_starts.begin(), coarse_starts.end(), coarse_starts.begin());
  std::vector<std::int64_t> next = coarse_starts;
  for (std::int64_t index = 0; index < length; ++index) {
    wave_rows[index] = static_cast<std::int32_t>(next[coarse[index]]++);
    fine_of_row[wave_rows[index]] = fine[index];
  }
}

}  // namespace gapless::temporal
