#include "complete/calibration.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace gapless {
namespace {

constexpr std::int64_t fewest_errors = 4;
constexpr std::int64_t fewest_to_test = 20;
constexpr std::int64_t most_quantiles = 1999;
// More cells than this would move no quantile that is kept.
constexpr std::int64_t most_errors = 100'000;
constexpr std::array tested_levels{0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99};

/// Calls `visit(row, error in spreads)` for the checked cells, or an even sample of them.
template <class Visit>
void for_each_scaled_error(const CheckedCells& checked, const Visit& visit) {
  constexpr double largest = 1e9;
  const std::size_t stride = 1 + hidden_count(checked.trials) / most_errors;
  for (std::size_t number = 0; number < checked.trials.size(); ++number) {
    const Trial& trial = checked.trials[number];
    for (std::size_t index = 0; index < trial.cells.size(); index += stride) {
      const double error = trial.truths[index] - checked.estimates[number][index];
      const double scaled = error == 0 ? 0 : error / checked.spreads[number][index];
      if (!std::isnan(scaled)) visit(trial.cells[index].row, std::clamp(scaled, -largest, largest));
    }
  }
}

/// Of n sorted values, a further one falls below the k-th with chance k / (n + 1).
double quantile(const std::vector<double>& sorted, double chance) {
  const auto count = static_cast<double>(sorted.size());
  const double place = chance * (count + 1) - 1;
  // Beyond the values that were seen, the tail is taken to fall exponentially.
  const double stretch = -std::log(std::min(chance, 1 - chance)) / std::log(count + 1);
  if (place <= 0) return sorted.front() * stretch;
  if (place >= count - 1) return sorted.back() * stretch;
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(sorted[below], sorted[below + 1], place - static_cast<double>(below));
}

Calibration calibration_of(std::vector<double> errors) {
  if (std::ssize(errors) < fewest_errors) return {};
  std::sort(errors.begin(), errors.end());
  if (std::ssize(errors) <= most_quantiles) return {std::move(errors)};
  Calibration thinned;
  for (std::int64_t rank = 1; rank <= most_quantiles; ++rank) {
    thinned.errors.push_back(quantile(errors, static_cast<double>(rank) / (most_quantiles + 1)));
  }
  return thinned;
}

}  // namespace

Reach Calibration::reach(double level) const {
  const double tail = std::max((1 - level) / 2, 1e-15);
  return {std::max(0.0, -quantile(errors, tail)), std::max(0.0, quantile(errors, 1 - tail))};
}

Calibration calibrate(const CheckedCells& checked) {
  std::vector<double> errors;
  for_each_scaled_error(checked, [&](auto /*row*/, double error) { errors.push_back(error); });
  return calibration_of(std::move(errors));
}

std::vector<Coverage> coverage_of(const CheckedCells& checked, std::int64_t rows) {
  std::array<std::vector<double>, 2> halves;
  for_each_scaled_error(checked, [&](std::int64_t row, double error) {
    halves[fold_of(row, rows, 2)].push_back(error);
  });
  if (std::min(std::ssize(halves[0]), std::ssize(halves[1])) < fewest_to_test) return {};
  const std::array others{calibration_of(halves[1]), calibration_of(halves[0])};
  const auto cells = static_cast<double>(halves[0].size() + halves[1].size());
  std::vector<Coverage> coverage;
  for (const double level : tested_levels) {
    double held = 0;
    for (int half = 0; half < 2; ++half) {
      const Reach reach = others[half].reach(level);
      held += static_cast<double>(std::ranges::count_if(halves[half], [&](double error) {
        return -reach.below <= error && error <= reach.above;
      }));
    }
    coverage.push_back({level, held / cells});
  }
  return coverage;
}

}  // namespace gapless
