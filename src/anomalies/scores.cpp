#include "anomalies/scores.hpp"

#include <algorithm>

#include "anomalies/statistics.hpp"
#include "core/order_statistics.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"

namespace gapless::anomalies {
namespace {

constexpr std::int64_t jolt_window = 25;

// Ridge regression under Huber's loss, which enters as weights. The loadings are orthonormal, which
// suits descent along one at a time.
void fit_row(const Factors& factors, RowDepartures& row, float* scores) {
  const std::size_t count = row.series.size();
  std::vector<float> loadings(count * factors.rank());
  for (std::size_t at = 0; at < count; ++at) {
    for (int factor = 0; factor < factors.rank(); ++factor)
      loadings[factor * count + at] = factors.loadings(row.series[at], factor);
  }
  float* const rest = row.values.data();
  std::vector<float> weights(count);
  const auto kink = static_cast<float>(factors.kink);
  for (int round = 0; round < 200; ++round) {
#pragma omp simd
    for (std::size_t at = 0; at < count; ++at) {
      const float size = std::abs(rest[at]);
      weights[at] = kink / (size > kink ? size : kink);
    }
    float largest_move = 0;
    for (int factor = 0; factor < factors.rank(); ++factor) {
      const float* const loading = loadings.data() + factor * count;
      float slope = 0;
      float curvature = 0;
#pragma omp simd reduction(+ : slope, curvature)
      for (std::size_t at = 0; at < count; ++at) {
        slope += weights[at] * loading[at] * rest[at];
        curvature += weights[at] * loading[at] * loading[at];
      }
      const double ridge = factors.ridges[factor];
      const auto move = static_cast<float>((slope - ridge * scores[factor]) / (curvature + ridge));
      scores[factor] += move;
#pragma omp simd
      for (std::size_t at = 0; at < count; ++at) rest[at] -= move * loading[at];
      largest_move = std::max(largest_move, std::abs(move));
    }
    if (largest_move < kink / 50) break;
  }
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
  const double high = value_of_rank(jolts, std::ssize(jolts) * 19 / 20);
  return 2 * std::min(peak, 2 * high);
}

}  // namespace

DenseMatrix<float> fit_scores(const Context& context, const Factors& factors, std::int64_t rows,
                              const RowReader& read) {
  const int rank = factors.rank();
  DenseMatrix<float> scores{rows, rank, std::vector<float>(rows * rank)};
  const std::int64_t wave = std::max<std::int64_t>(64, (1 << 21) / (factors.loadings.rows + 1));
  for (std::int64_t first = 0; rank > 0 && first < rows; first += wave) {
    report_progress(context, "placing rows",
                    static_cast<double>(first) / static_cast<double>(rows));
    const auto fit_rows = [&](std::int64_t begin, std::int64_t end) {
      RowDepartures departures;
      for (std::int64_t row = first + begin; row < first + end; ++row) {
        departures.series.clear();
        departures.values.clear();
        read(row, departures);
        fit_row(factors, departures, &scores(row, 0));
      }
    };
    parallel_ranges(thread_count(context), std::min(wave, rows - first), 1 + wave / 256, fit_rows);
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
