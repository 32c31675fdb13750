// In the frequency domain a stationary model falls apart into one small model for each frequency
// (Whittle's approximation, exact on a circle). So its precision matrix is applied by a transform,
// a scaling, one product for each band, and the way back. Conjugate gradients on that operator
// give the mean of the holes, or a draw of them if the right side is perturbed by coloured noise.
#include "temporal/spectrum.hpp"

#include <algorithm>
#include <cmath>

#include "core/arithmetic.hpp"

namespace gapless::temporal {
namespace {

/// Pools the two waves of each frequency, and with few series their neighbours too: a power that
/// is estimated from a couple of numbers would only repeat the sample.
std::vector<float> common_power(const Bands& bands, std::span<const float> row_sums, int series) {
  const std::int64_t reach = 12 / series;
  const auto power_at = [&](std::int64_t index) {
    return row_sums[bands.wave_rows[(index % bands.length + bands.length) % bands.length] * 16];
  };
  std::vector<float> common(bands.length);
  for (std::int64_t index = 0; index < bands.length; ++index) {
    const std::int64_t frequency = std::min(index, bands.length - index);
    const std::int64_t own_reach =
        bands.is_harmonic(frequency) ? 0 : std::min(reach, (frequency + 3) / 4);
    double sum = 0;
    int count = 0;
    for (std::int64_t near = frequency - own_reach; near <= frequency + own_reach; ++near) {
      if (near != frequency && bands.is_harmonic(near)) continue;
      sum += power_at(near) + power_at(-near);
      count += 2;
    }
    common[bands.wave_rows[index]] = static_cast<float>(sum / (count * series) + 1e-6);
  }
  return common;
}

}  // namespace

Spectrum::Spectrum(Device& device, const Bands& bands, int series, int width)
    : device_(device),
      kernels_(device.arrays()),
      bands_(bands),
      series_(series),
      width_(width),
      roots_(device, bands.roots),
      wave_rows_(device, bands.wave_rows),
      fine_of_row_(device, bands.fine_of_row),
      whitening_(device, bands.length, width),
      precisions_(device, Bands::coarse_count * width, width),
      precision_roots_(device, precisions_.rows, width),
      variances_(device, width),
      waves_(device, bands.length, width),
      mixed_(device, bands.length, width) {}

Powers Spectrum::powers_of(const Array& sample) {
  transform(sample, waves_, true, false);
  kernels_.for_each(mixed_, steps::Square{waves_.data, mixed_.data});
  const ArrayBuffer row_sums(device_, bands_.length, 16);
  kernels_.multiply(mixed_, ArrayBuffer(device_, std::vector(16 * width_, 1.0F), 16), row_sums);
  Powers powers{common_power(bands_, row_sums.download(), series_), {}};

  const int pools = static_cast<int>(round_up(bands_.fine_count, 16));
  std::vector<float> pooling(bands_.length * pools);
  std::vector<float> counts(pools);
  for (std::int64_t row = 0; row < bands_.length; ++row) {
    pooling[row * pools + bands_.fine_of_row[row]] = 1 / powers.common[row];
    ++counts[bands_.fine_of_row[row]];
  }
  const ArrayBuffer sums(device_, pools, width_);
  kernels_.multiply(transposed(ArrayBuffer(device_, pooling, pools)), mixed_, sums);
  powers.levels = sums.download();
  powers.levels.resize(bands_.fine_count * width_);
  // One more wave, of the common power, steadies narrow bands.
  for (std::size_t index = 0; index < powers.levels.size(); ++index) {
    powers.levels[index] = (powers.levels[index] + 1) / (counts[index / width_] + 1);
  }
  return powers;
}

void Spectrum::estimate(const Array& sample) {
  set_powers(powers_of(sample));
  kernels_.for_each(waves_, steps::Multiply{whitening_.data, waves_.data});
  for (int band = 0; band < Bands::coarse_count; ++band) {
    const Array white = band_of(waves_, band);
    const Array correlation = square_of(precisions_, band);
    kernels_.multiply(transposed(white), white, correlation);
    // The fewer waves there are to a series, the further toward no correlation at all.
    const float prior = 3.0F * static_cast<float>(series_);
    const auto weight = static_cast<float>(prior + white.rows);
    kernels_.for_each(correlation,
                      steps::Scale{correlation.data, correlation.data, 1 / weight, prior / weight});
  }
  kernels_.inverse_roots(precisions_, precision_roots_);
  for (int band = 0; band < Bands::coarse_count; ++band) {
    const Array root = square_of(precision_roots_, band);
    kernels_.multiply(root, transposed(root), square_of(precisions_, band));
  }
}

void Spectrum::set_powers(const Powers& powers) {
  const Buffer<float> common(device_, powers.common);
  const Buffer<float> levels(device_, powers.levels);
  kernels_.for_each(whitening_, steps::Whitening{common.data(), fine_of_row_.data(), levels.data(),
                                                 width_, whitening_.data});

  std::vector<double> inverse_sums(bands_.fine_count);
  std::vector<double> counts(bands_.fine_count);
  for (std::int64_t row = 0; row < bands_.length; ++row) {
    inverse_sums[bands_.fine_of_row[row]] += 1 / powers.common[row];
    ++counts[bands_.fine_of_row[row]];
  }
  std::vector<float> variances(width_);
  for (int column = 0; column < width_; ++column) {
    double precision = 0;
    for (int band = 0; band < bands_.fine_count; ++band) {
      if (counts[band] == 0) continue;
      const double power =
          counts[band] / inverse_sums[band] * powers.levels[band * width_ + column];
      precision += counts[band] / (power + steps::Whitening::least_power);
    }
    variances[column] = static_cast<float>(bands_.length / precision);
  }
  variances_.upload(variances);
}

void Spectrum::set_precisions(std::span<const float> precisions) {
  precisions_ = ArrayBuffer(device_, precisions, width_);
}

void Spectrum::condition(const Array& known, const Array& values, std::optional<Random> noise,
                         int most_iterations, double reduction) {
  constexpr int iterations_between_looks = 4;
  ArrayBuffer residual(device_, values.rows, width_);
  const ArrayBuffer direction(device_, values.rows, width_);
  const Array image = waves_;
  const auto apply_precision = [&](const Array& vector) {
    transform(vector, waves_, true, true);
    mix(precisions_, false);
    transform(mixed_, image, false, true);
  };
  if (noise) {
    kernels_.for_each(waves_, steps::WhiteNoise{*noise, series_, waves_.data});
    mix(precision_roots_, true);
    transform(mixed_, residual, false, true);
  } else {
    residual.zero();
  }

  const Buffer<double> sums(device_, 4);
  double* const first_size = sums.data();
  double* const curvature = sums.data() + 1;
  const steps::Conjugate vectors{known.data,    variances_.data(), values.data,
                                 residual.data, direction.data,    image.data};
  apply_precision(values);
  kernels_.for_each(values, steps::BeginConjugate{vectors}, first_size);
  const double* size = first_size;
  for (int iteration = 1; iteration <= most_iterations; ++iteration) {
    const int place = 2 + iteration % 2;
    double* const new_size = sums.data() + place;
    apply_precision(direction);
    kernels_.for_each(values, steps::Dot{direction.data, image.data}, curvature);
    kernels_.for_each(values, steps::AdvanceConjugate{vectors, size, curvature}, new_size);
    if (iteration % iterations_between_looks == 0) {
      const std::vector<double> seen = sums.download();
      if (seen[place] <= reduction * reduction * seen[0]) return;
    }
    kernels_.for_each(values, steps::TurnConjugate{vectors, size, new_size});
    size = new_size;
  }
}

void Spectrum::transform(const Array& from, const Array& to, bool is_to_waves, bool is_whitened) {
  kernels_.transform({bands_.radices, roots_.data(), wave_rows_.data(),
                      is_whitened ? whitening_.data : nullptr, is_to_waves},
                     from, to);
}

void Spectrum::mix(const ArrayBuffer& squares, bool is_transposed) {
  for (int band = 0; band < Bands::coarse_count; ++band) {
    kernels_.multiply(band_of(waves_, band), {square_of(squares, band), is_transposed},
                      band_of(mixed_, band));
  }
}

Array Spectrum::band_of(const Array& waves, int band) const {
  const auto& starts = bands_.coarse_starts;
  return waves.slice(starts[band], starts[band + 1] - starts[band]);
}

Array Spectrum::square_of(const Array& squares, int band) const {
  return squares.slice(band * width_, width_);
}

}  // namespace gapless::temporal
