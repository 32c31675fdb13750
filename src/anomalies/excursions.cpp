#include "anomalies/excursions.hpp"

#include <algorithm>
#include <cmath>

#include "anomalies/statistics.hpp"

namespace gapless::anomalies {
namespace {

struct Band {
  double middle = 0;
  double width = HUGE_VAL;
};

std::vector<double> sorted_sample(std::span<const double> values) {
  std::vector<double> sorted;
  const std::size_t stride = 1 + values.size() / 1024;
  for (std::size_t at = 0; at < values.size(); at += stride) sorted.push_back(values[at]);
  std::ranges::sort(sorted);
  return sorted;
}

/// Between the quartiles of the first two fifths.
Band opening_band(std::span<const double> levels) {
  const std::vector<double> sorted = sorted_sample(levels.first(1 + levels.size() * 2 / 5));
  return {sorted[sorted.size() / 2], sorted[sorted.size() * 3 / 4] - sorted[sorted.size() / 4]};
}

/// The narrowest that holds two fifths, so that it lies on one side of any shift.
Band densest_band(std::span<const double> levels) {
  const std::vector<double> sorted = sorted_sample(levels);
  const std::size_t held = sorted.size() * 2 / 5;
  Band best;
  for (std::size_t at = 0; at + held < sorted.size(); ++at) {
    const double width = sorted[at + held] - sorted[at];
    if (width < best.width) best = {sorted[at + held / 2], width};
  }
  return best;
}

/// An excursion goes far, and lasts while it is beyond half of that.
Excursions excursions_from(Band band, std::span<const double> levels, double noise) {
  const double far = 5 * band.width + 2 * noise;
  Excursions found{band.middle, std::vector<char>(levels.size())};
  int count = 0;
  for (std::size_t begin = 0; begin < levels.size(); ++begin) {
    std::size_t end = begin;
    bool goes_far = false;
    for (; end < levels.size() && std::abs(levels[end] - band.middle) > far / 2; ++end)
      goes_far = goes_far || std::abs(levels[end] - band.middle) > far;
    if (goes_far) {
      std::ranges::fill(std::span(found.is_away).subspan(begin, end - begin), 1);
      ++count;
    }
    begin = end;
  }
  return count > 0 && count < time_and_again ? found : Excursions{};
}

}  // namespace

Excursions excursions_of(std::span<const double> levels, double noise) {
  const Excursions found = excursions_from(opening_band(levels), levels, noise);
  return found.any() ? found : excursions_from(densest_band(levels), levels, noise);
}

}  // namespace gapless::anomalies
