// The correlation is taken from the mean squared difference at each lag. Unlike the mean product,
// that is 0 at a true period whichever pairs happen to be known. Its sums at all lags, and the
// numbers of pairs in them, come from the spectra of the values, their squares and the mask.
#include "survey/autocorrelation.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <unsupported/Eigen/FFT>
#include <utility>

#include "core/arithmetic.hpp"
#include "core/parallel.hpp"
#include "survey/known_cells.hpp"

namespace gapless {
namespace {

constexpr std::int64_t most_correlated_steps = 500'000;
constexpr std::int64_t sampled_values = 60'000;
constexpr std::int64_t tasks = 8;

using Waves = std::vector<std::complex<double>>;

/// Enough series to hold `sampled_values`, within bounds, spread evenly over the fuller ones.
std::vector<std::int64_t> sampled_columns(const Profile& profile, std::int64_t steps) {
  const std::int64_t mean_count = ceil_div(profile.all.count(), profile.used_columns);
  std::vector<std::int64_t> suitable;
  for (std::int64_t column = 0; column < std::ssize(profile.columns); ++column) {
    const Moments& values = profile.columns[column];
    if (4 * values.count() >= mean_count && !values.is_constant()) suitable.push_back(column);
  }
  const std::int64_t wanted =
      std::min({std::ssize(suitable), std::max<std::int64_t>(24, sampled_values / mean_count),
                std::max(tasks, most_correlated_steps / steps)});
  std::vector<std::int64_t> sampled(wanted);
  for (std::int64_t index = 0; index < wanted; ++index) {
    sampled[index] = suitable[(2 * index + 1) * std::ssize(suitable) / (2 * wanted)];
  }
  return sampled;
}

/// Centred ranks as the real parts, and the mask as the imaginary ones.
Waves ranked_series(const Table& table, std::int64_t column, const StepGrid& grid,
                    std::int64_t first_step, std::int64_t length) {
  std::vector<std::pair<double, std::int64_t>> samples;
  for (std::int64_t row = 0; row < std::ssize(grid.step_of_row); ++row) {
    const std::int64_t step = grid.step_of_row[row] - first_step;
    const double value = step < 0 ? hole<> : value_at(table.values, row, column);
    if (!std::isnan(value)) samples.emplace_back(value, step);
  }
  std::sort(samples.begin(), samples.end());
  Waves series(length);
  const std::size_t count = samples.size();
  for (std::size_t begin = 0, end = 0; begin < count; begin = end) {
    while (end < count && samples[end].first == samples[begin].first) ++end;
    const double rank = static_cast<double>(begin + end) / static_cast<double>(count) - 1;
    for (std::size_t tie = begin; tie < end; ++tie) series[samples[tie].second] = {rank, 1};
  }
  return series;
}

/// Adds the spectrum of half the squared differences to the real parts of `total`, and that of the
/// pairs to the imaginary ones.
void add_spectra(Eigen::FFT<double>& transform, Waves series, Waves& total) {
  Waves both;
  transform.fwd(both, series);
  for (std::complex<double>& cell : series) cell = cell.real() * cell.real();
  Waves squares;
  transform.fwd(squares, series);
  for (std::size_t index = 0; index < both.size(); ++index) {
    const std::complex<double> mirror = std::conj(both[index == 0 ? 0 : both.size() - index]);
    const std::complex<double> values = (both[index] + mirror) / 2.0;
    const std::complex<double> turned = (both[index] - mirror) / 2.0;  // The mask's, times i.
    const double cross =
        squares[index].real() * turned.imag() - squares[index].imag() * turned.real();
    total[index] += std::complex(cross - std::norm(values), std::norm(turned));
  }
}

}  // namespace

Autocorrelation pooled_autocorrelation(const Context& context, const Table& table,
                                       const Profile& profile, const StepGrid& grid) {
  if (profile.used_columns == 0) return {};
  const std::int64_t steps = std::min(grid.steps(), most_correlated_steps);
  const std::int64_t lags = 3 * steps / 4 + 1;
  const auto length = static_cast<std::int64_t>(std::bit_ceil<std::uint64_t>(steps + lags));
  const std::vector<std::int64_t> columns = sampled_columns(profile, steps);

  std::vector<Waves> spectra(std::min(tasks, std::ssize(columns)));
  parallel_for(thread_count(context), std::ssize(spectra), [&](std::int64_t task) {
    Eigen::FFT<double> transform;
    spectra[task].resize(length);
    for (std::int64_t index = task; index < std::ssize(columns); index += tasks) {
      add_spectra(transform,
                  ranked_series(table, columns[index], grid, grid.steps() - steps, length),
                  spectra[task]);
    }
  });
  Waves total(length);
  for (const Waves& part : spectra) {
    for (std::int64_t index = 0; index < length; ++index) total[index] += part[index];
  }
  Waves sums;
  Eigen::FFT<double>().inv(sums, total);
  // Over all lags, each cell is paired with all the others of its series.
  const double variance = total[0].real() / total[0].imag();
  if (!(variance > 1e-9)) return {};

  Autocorrelation found;
  for (std::int64_t lag = 0; lag < lags; ++lag) {
    const double pairs = std::max(0.0, std::round(sums[lag].imag()));
    found.pairs.push_back(pairs);
    found.values.push_back(pairs > 0 ? 1 - sums[lag].real() / pairs / variance : 0);
  }
  return found;
}

}  // namespace gapless
