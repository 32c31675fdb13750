#include "anomalies/factors.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "gapless/pursuit.hpp"
#include "scale/budget.hpp"
#include "table/reshape.hpp"

namespace gapless::anomalies {
namespace {

constexpr int most_factors = 24;
constexpr double least_kink = 1e-3;

/// Every row, or of a large table one at random from each few, which show the factors as well.
DenseMatrix<float> sample_of(const Context& context, const Departures& departures) {
  constexpr std::int64_t enough_cells = 1 << 23;
  constexpr std::int64_t enough_rows = 512;
  const std::int64_t stride = std::max<std::int64_t>(
      1, departures.rows / std::max(enough_rows, enough_cells / departures.columns));
  const std::int64_t rows = departures.rows / stride;
  require_memory("finding anomalies", 8 * rows * departures.columns, host_budget(context));
  DenseMatrix<float> sample = all_holes<float>(rows, departures.columns);
  const Random random(context.seed, 0);
  parallel_ranges(thread_count(context), rows, 64, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; ++row) {
      RowDepartures known;
      departures.read(row * stride + static_cast<std::int64_t>(random.bits(row) % stride), known);
      for (std::size_t at = 0; at < known.series.size(); ++at)
        sample(row, known.series[at]) = known.values[at];
    }
  });
  return sample;
}

/// The rows and columns that hold anything.
struct Outline {
  double rows = 0;
  double columns = 0;
  double known = 0;

  [[nodiscard]] double root_share() const { return std::sqrt(known / rows / columns); }
};

Outline outline_of(const DenseMatrix<float>& cells) {
  Outline outline;
  std::vector<char> is_used(cells.columns);
  for (std::int64_t row = 0; row < cells.rows; ++row) {
    std::int64_t known = 0;
    for_known_in_row(cells, row, [&](std::int64_t column, double) {
      is_used[column] = 1;
      ++known;
    });
    outline.rows += known > 0 ? 1 : 0;
    outline.known += static_cast<double>(known);
  }
  outline.columns = static_cast<double>(std::ranges::count(is_used, 1));
  return outline;
}

/// The distances of some rows' cells from the low-rank part, from the least up.
std::vector<double> misses_of(const DenseMatrix<float>& cells, const LowRankPart& part) {
  const std::int64_t stride = 1 + std::ssize(cells.values) / 100'000;
  std::vector<double> misses;
  for (std::int64_t row = 0; row < cells.rows; row += stride) {
    for_known_in_row(cells, row, [&](std::int64_t column, double value) {
      misses.push_back(std::abs(value - part(row, column)));
    });
  }
  if (misses.empty()) misses.push_back(1);
  std::ranges::sort(misses);
  return misses;
}

struct Fit {
  LowRankPart part;
  PursuitOptions options;
};

Fit fit_factors(const Context& context, const Matrix& matrix, const Outline& outline) {
  const auto& cells = std::get<DenseMatrix<float>>(matrix);
  // At this alpha, series that share nothing but chance have no factor, so that none explains its
  // own noise. The kink follows the noise down.
  PursuitOptions options{
      .alpha = 1 / (outline.root_share() * (std::sqrt(outline.rows) + std::sqrt(outline.columns))),
      .noise = 0.5,
      .max_rank = most_factors,
      .tolerance = 1e-3,
      .max_iterations = 60};
  while (true) {
    LowRankPart part = pursue(context, options, matrix);
    const std::vector<double> misses = misses_of(cells, part);
    const double kink = std::max(misses[misses.size() / 2], least_kink);
    if (kink > options.noise / 3) return {std::move(part), options};
    options.noise = kink;
    options.tolerance = kink / 500;
  }
}

// With the loadings held, the nuclear norm is a ridge on each score, of one over its singular
// value.
Factoring factoring_of(Fit fit, double easing) {
  LowRankPart& part = fit.part;
  Factoring found{
      {.loadings = std::move(part.right), .kink = std::max(fit.options.noise, least_kink)},
      std::move(part.left),
      part.device};
  std::vector<float>& scores = found.scores.values;
  std::vector<double> squares(found.factors.rank());
  for (std::size_t at = 0; at < scores.size(); ++at) {
    scores[at] *= static_cast<float>(part.scale);
    squares[at % squares.size()] += std::pow(scores[at], 2);
  }
  for (const double square : squares) {
    found.factors.ridges.push_back(found.factors.kink /
                                   (fit.options.alpha.value_or(1) * std::sqrt(square) * easing));
  }
  return found;
}

}  // namespace

std::optional<Factoring> exact_factors(const Context& context, const Departures& departures) {
  const DenseMatrix<float> cells = sample_of(context, departures);
  const Outline outline = outline_of(cells);
  const auto [shorter, longer] = std::minmax(outline.rows, outline.columns);
  if (shorter < 3) return std::nullopt;
  const PursuitOptions options{.alpha = 1 / (outline.root_share() * std::sqrt(longer)),
                               .tolerance = 1e-6,
                               .max_iterations = 200};
  LowRankPart part = pursue(context, options, cells);
  const std::vector<double> misses = misses_of(cells, part);
  if (part.rank() == 0 || 2.0 * part.rank() > shorter || misses[misses.size() * 4 / 5] > 1e-4)
    return std::nullopt;
  Factoring found = factoring_of({std::move(part), options}, 1);
  learn_limits(found.scores, departures.has_time, found.factors);
  rein_in(found.factors, found.scores);
  return found;
}

Factoring learn_factors(const Context& context, const Departures& departures) {
  const Matrix matrix(sample_of(context, departures));
  const Outline outline = outline_of(std::get<DenseMatrix<float>>(matrix));
  if (std::min(outline.rows, outline.columns) < 2) return {};
  // Against its ridge, m series can pull a score only sqrt(m) deviations far. So where they are
  // few, the ridge is eased and the rows are fitted again.
  const double easing = std::max(1.0, 10 / std::sqrt(outline.known / outline.rows));
  Factoring found = factoring_of(fit_factors(context, matrix, outline), easing);
  Factors& factors = found.factors;
  DenseMatrix<float>& scores = found.scores;
  if (easing > 1 || scores.rows < departures.rows)
    scores = fit_scores(context, factors, departures.rows, departures.read);
  learn_limits(scores, departures.has_time, factors);
  rein_in(factors, scores);
  return found;
}

}  // namespace gapless::anomalies
