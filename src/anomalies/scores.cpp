#include "anomalies/scores.hpp"

#include <algorithm>

#include "anomalies/statistics.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"

namespace gapless::anomalies {
namespace {

constexpr std::int64_t jolt_window = 25;

// Ridge regression under Huber's loss, which enters as weights. The loadings are orthonormal, which
// suits descent along one at a time.
std::vector<double> scores_of(const Factors& factors, RowDepartures row) {
  const std::vector<std::int64_t>& columns = row.series;
  std::vector<double>& departures = row.values;
  std::vector<double> found(factors.rank());
  std::vector<double> weights(columns.size());
  for (int round = 0; round < 200; ++round) {
    for (std::size_t at = 0; at < columns.size(); ++at) {
      weights[at] = factors.kink / std::max(factors.kink, std::abs(departures[at]));
    }
    double largest_move = 0;
    for (int factor = 0; factor < factors.rank(); ++factor) {
      double slope = -factors.ridges[factor] * found[factor];
      double curvature = factors.ridges[factor];
      for (std::size_t at = 0; at < columns.size(); ++at) {
        const double loading = factors.loadings(columns[at], factor);
        slope += weights[at] * loading * departures[at];
        curvature += weights[at] * loading * loading;
      }
      const double move = slope / curvature;
      found[factor] += move;
      for (std::size_t at = 0; at < columns.size(); ++at) {
        departures[at] -= move * factors.loadings(columns[at], factor);
      }
      largest_move = std::max(largest_move, std::abs(move));
    }
    if (largest_move < factors.kink / 50) break;
  }
  return found;
}

std::vector<double> column_of(const DenseMatrix<float>& scores, int factor) {
  std::vector<double> column(scores.rows);
  for (std::int64_t row = 0; row < scores.rows; ++row) column[row] = scores(row, factor);
  return column;
}

/// How far each score is from those around it; 0 where there are too few to tell.
std::vector<double> jolts_of(const std::vector<double>& column) {
  if (std::ssize(column) < jolt_window) return std::vector(column.size(), 0.0);
  std::vector<double> jolts = running_median(column, jolt_window);
  std::ranges::transform(column, jolts, jolts.begin(), std::minus());
  // Near an end the median lags behind a curve, so the next few rows inward get a say.
  const std::int64_t last = std::ssize(column) - 1;
  for (std::int64_t depth = 0; depth < jolt_window / 2; ++depth) {
    for (const auto& [row, first] :
         {std::pair{depth, depth + 1}, {last - depth, last - depth - 5}}) {
      const double jolt =
          column[row] - median({column.begin() + first, column.begin() + first + 5});
      if (std::abs(jolt) < std::abs(jolts[row])) jolts[row] = jolt;
    }
  }
  return jolts;
}

/// Outages stay events even if they come time and again, as long as they take few of the rows.
double largest_usual(std::vector<double> jolts) {
  const double peak = usual_peak(jolts);
  for (double& jolt : jolts) jolt = std::abs(jolt);
  const auto high = jolts.begin() + std::ssize(jolts) * 19 / 20;
  std::ranges::nth_element(jolts, high);
  return 2 * std::min(peak, 2 * *high);
}

}  // namespace

DenseMatrix<float> fit_scores(const Context& context, const Factors& factors, std::int64_t rows,
                              const std::function<void(std::int64_t, RowDepartures&)>& read) {
  const int rank = factors.rank();
  DenseMatrix<float> scores{rows, rank, std::vector<float>(rows * rank)};
  const std::int64_t wave = std::max<std::int64_t>(64, (1 << 18) / (factors.loadings.rows + 1));
  for (std::int64_t first = 0; rank > 0 && first < rows; first += wave) {
    report_progress(context, "placing rows",
                    static_cast<double>(first) / static_cast<double>(rows));
    parallel_for(thread_count(context), std::min(wave, rows - first), [&](std::int64_t offset) {
      RowDepartures row;
      read(first + offset, row);
      std::ranges::copy(scores_of(factors, std::move(row)), &scores(first + offset, 0));
    });
  }
  return scores;
}

void learn_limits(const DenseMatrix<float>& scores, bool has_time, Factors& factors) {
  factors.reaches.assign(factors.rank(), HUGE_VAL);
  factors.jolts.assign(factors.rank(), HUGE_VAL);
  for (int factor = 0; has_time && factor < factors.rank(); ++factor) {
    const std::vector<double> column = column_of(scores, factor);
    factors.reaches[factor] = 2 * usual_peak(column);
    const double jolt = largest_usual(jolts_of(column));
    if (jolt > 0) factors.jolts[factor] = jolt;
  }
}

void rein_in(const Factors& factors, DenseMatrix<float>& scores) {
  for (int factor = 0; factor < factors.rank(); ++factor) {
    const std::vector<double> jolts = jolts_of(column_of(scores, factor));
    for (std::int64_t row = 0; row < scores.rows; ++row) {
      float& score = scores(row, factor);
      const double steady = score - jolts[row] + reined(jolts[row], factors.jolts[factor]);
      score = static_cast<float>(reined(steady, factors.reaches[factor]));
    }
  }
}

}  // namespace gapless::anomalies
