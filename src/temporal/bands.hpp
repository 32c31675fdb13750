#pragma once

#include <cstdint>
#include <vector>

namespace gapless::temporal {

/// The frequencies of a circle of time steps, and how they are pooled. Harmonics of the period
/// are pooled apart from the frequencies around them. Waves are stored band after band.
struct Bands {
  static constexpr int coarse_count = 9;

  /// The circle is longer than `steps`, to keep its two ends apart. `period` may be 0.
  Bands(std::int64_t steps, int period);

  std::int64_t length;
  std::vector<int> radices;
  std::vector<float> roots;
  std::vector<std::int32_t> wave_rows;  ///< For each index of the transform.

  /// A coarse band shares a correlation between series. These are the rows where each starts, and
  /// the end; they mean the same frequencies on a circle of any length.
  std::vector<std::int64_t> coarse_starts;
  /// A fine band shares each series' power.
  std::vector<std::int32_t> fine_of_row;
  int fine_count = 0;
  std::int64_t harmonic_spacing = 0;  ///< 0 without a period.

  [[nodiscard]] bool is_harmonic(std::int64_t frequency) const {
    return harmonic_spacing > 0 && frequency > 0 && frequency % harmonic_spacing == 0;
  }
};

}  // namespace gapless::temporal
