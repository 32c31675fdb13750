#pragma once

#include <optional>
#include <vector>

#include "core/random.hpp"
#include "kernels/array_buffer.hpp"
#include "temporal/bands.hpp"

namespace gapless::temporal {

/// The power of series s in the wave of row r is common[r] * levels[fine band of r][s].
struct Powers {
  std::vector<float> common;
  std::vector<float> levels;
};

/// A stationary Gaussian model of a group of series, on a circle of steps.
class Spectrum {
 public:
  Spectrum(Device& device, const Bands& bands, int series, int width);

  /// Both from one sample without holes, of steps by width.
  [[nodiscard]] Powers powers_of(const Array& sample);
  void estimate(const Array& sample);

  void set_powers(const Powers& powers);
  /// A stack of the inverse correlations of the coarse bands.
  [[nodiscard]] std::vector<float> precisions() const { return precisions_.download(); }
  void set_precisions(std::span<const float> precisions);

  /// Moves the holes of `known` in `values` toward their mean given the rest or, with `noise`,
  /// toward a draw. Stops when the residual has shrunk by `reduction`.
  void condition(const Array& known, const Array& values, std::optional<Random> noise,
                 int most_iterations, double reduction);

 private:
  void transform(const Array& from, const Array& to, bool is_to_waves, bool is_whitened);
  void mix(const ArrayBuffer& squares, bool is_transposed);
  [[nodiscard]] Array band_of(const Array& waves, int band) const;
  [[nodiscard]] Array square_of(const Array& squares, int band) const;

  Device& device_;
  ArrayKernels& kernels_;
  const Bands& bands_;
  int series_;
  int width_;
  Buffer<float> roots_;
  Buffer<std::int32_t> wave_rows_;
  Buffer<std::int32_t> fine_of_row_;
  ArrayBuffer whitening_;
  ArrayBuffer precisions_;
  ArrayBuffer precision_roots_;
  Buffer<float> variances_;  ///< Of a cell of each series, given all other steps.
  ArrayBuffer waves_;
  ArrayBuffer mixed_;
};

}  // namespace gapless::temporal
