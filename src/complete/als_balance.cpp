#include "complete/als_balance.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <utility>

namespace gapless {
namespace {

// Columns whose scales differ by more can hardly be in the same units.
constexpr double vast_scale_ratio = 100;
constexpr int most_rounds = 3;
constexpr std::int64_t least_hidden_per_line = 8;
// Errors that differ by less are mostly chance.
constexpr double least_contrast = 3;
// Keeps a series that is fitted exactly from taking all the weight.
constexpr double most_contrast = 30;

bool differ_vastly(const std::vector<double>& scales) {
  const double most = std::ranges::max(scales);
  return std::ranges::any_of(
      scales, [&](double scale) { return scale > 0 && most > vast_scale_ratio * scale; });
}

/// The sizes of the errors as the solver sees them, for each row or each column.
std::vector<Moments> errors_by_line(const AlsTrials& trials, const AlsCandidate& candidate) {
  const Scaling& scaling = trials.setup().frame.scaling;
  const bool by_rows = scaling.rows.is_used();
  std::vector<Moments> lines(by_rows ? scaling.rows.scales.size() : scaling.scales.size());
  for (std::size_t number = 0; number < trials.all().size(); ++number) {
    const Trial& trial = trials.all()[number];
    for (std::size_t index = 0; index < trial.cells.size(); ++index) {
      const Cell& cell = trial.cells[index];
      if (scaling.scales[cell.column] == 0) continue;
      const double error = scaling.scaled(cell, candidate.estimates[number][index]) -
                           scaling.scaled(cell, trial.truths[index]);
      lines[by_rows ? cell.row : cell.column].add(std::abs(error));
    }
  }
  return lines;
}

/// What to multiply each line's scale by, if they differ enough. The cleanest keeps its own.
std::optional<std::vector<double>> noise_factors(const std::vector<Moments>& lines) {
  Moments all;
  for (const Moments& line : lines) all.merge(line);
  if (all.count() < least_hidden_per_line * std::ssize(lines) || all.mean() == 0) {
    return std::nullopt;
  }
  std::vector<double> noises;
  noises.reserve(lines.size());
  for (const Moments& line : lines) {
    const bool is_measured = line.count() >= least_hidden_per_line / 2;
    noises.push_back(is_measured ? std::max(line.mean(), all.mean() / most_contrast) : all.mean());
  }
  const auto [least, most] = std::ranges::minmax(noises);
  if (most < least_contrast * least) return std::nullopt;
  for (double& noise : noises) noise /= least;
  return noises;
}

}  // namespace

AlsCandidate balance_noise(Frame& frame, AlsTrials& trials, const AlsSearch& search,
                           AlsCandidate best) {
  Scaling& scaling = frame.scaling;
  const bool by_rows = scaling.rows.is_used();
  if (trials.setup().job.table.time || !(by_rows || differ_vastly(scaling.scales))) return best;
  for (int round = 0; round < most_rounds && best.loss < unlimited; ++round) {
    if (search.is_exact(best)) break;
    const auto factors = noise_factors(errors_by_line(trials, best));
    if (!factors) break;
    Scaling before = scaling;
    std::vector<double>& scales = by_rows ? scaling.rows.scales : scaling.scales;
    std::ranges::transform(scales, *factors, scales.begin(), std::multiplies{});
    if (by_rows) scaling = scaling_of(trials.setup().job, best.settings.offsets, 0, scaling.rows);
    trials.rescale_with_loss();
    AlsCandidate balanced = search.run(trials, unlimited);
    // In the new units a series counts by the share of its error that it loses or gains.
    if (!is_clearly_lower(balanced.loss, trials.loss(best.estimates), 0)) {
      scaling = std::move(before);
      trials.rescale_with_loss();
      break;
    }
    best = std::move(balanced);
  }
  return best;
}

}  // namespace gapless
