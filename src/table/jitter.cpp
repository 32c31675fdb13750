#include "table/jitter.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

#include "table/time_notation.hpp"

namespace gapless {
namespace {

// Longer gaps say little, since the error of the step adds up over them.
constexpr double most_telling_steps = 8;

/// The step that a person would have set, if one lies within `slack` of `step`.
double round_step(double step, double slack) {
  for (const double unit : {3600.0, 60.0, 1.0, 1e-3}) {
    for (const double count : {1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 24, 30}) {
      if (std::abs(count * unit - step) <= slack * step) return count * unit;
    }
  }
  const double rough = round_to_digits(step, 2);
  return std::abs(rough - step) <= slack * step / 4 ? rough : round_to_digits(step, 3);
}

std::optional<double> step_near(double rough, const std::vector<double>& gaps) {
  const bool are_few = gaps.size() < 10;
  double time = 0;
  double steps = 0;
  for (const double gap : gaps) {
    const double whole = std::round(gap / rough);
    if (whole > 2) break;
    time += gap;
    steps += whole;
  }
  const double step = round_step(time / steps, are_few ? 0.04 : 0.015);
  std::size_t telling = 0;
  std::size_t astray = 0;
  std::size_t crowded = 0;
  for (const double gap : gaps) {
    if (gap > (most_telling_steps + 0.5) * step) break;
    ++telling;
    crowded += gap < step / 2;
    astray += std::abs(std::remainder(gap, step)) > (are_few ? 0.1 : 0.25) * step;
  }
  const bool keeps_time = 10 * astray < telling && 50 * crowded < telling;
  return keeps_time && 2 * telling > gaps.size() ? std::optional(step) : std::nullopt;
}

}  // namespace

std::optional<double> polling_step(std::span<const std::vector<double>> polls_of_series) {
  std::vector<double> gaps;
  for (const std::vector<double>& polls : polls_of_series) {
    for (std::size_t at = 1; at < polls.size(); ++at) {
      if (polls[at] > polls[at - 1]) gaps.push_back(polls[at] - polls[at - 1]);
    }
  }
  if (gaps.size() < 2) return std::nullopt;
  std::ranges::sort(gaps);
  // Where many polls are lost, the usual gap is several steps.
  for (const std::size_t part : {2, 4, 16}) {
    const auto step = step_near(gaps[(gaps.size() - 1) / part], gaps);
    if (step) return *step <= seconds_per_day ? step : std::nullopt;
  }
  return std::nullopt;
}

double polling_phase(std::span<const double> times, double step) {
  constexpr double turn = 2 * std::numbers::pi;
  constexpr std::size_t most_samples = 1 << 14;
  std::complex<double> sum;
  double samples = 0;
  for (std::size_t at = 0; at < times.size(); at += times.size() / most_samples + 1) {
    sum += std::polar(1.0, turn * std::remainder(times[at], step) / step);
    ++samples;
  }
  constexpr double marks = 60;
  return std::abs(sum) < samples / 2 ? 0 : std::round(std::arg(sum) / turn * marks) * step / marks;
}

}  // namespace gapless
