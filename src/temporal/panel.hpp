#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/cells.hpp"
#include "core/parallel.hpp"
#include "kernels/arrays.hpp"

namespace gapless::temporal {

/// A group of series, each one's steps together. NaN marks a hole.
struct Panel {
  Panel() = default;
  Panel(std::int64_t series_count, std::int64_t step_count)
      : series(series_count), steps(step_count), values(series * steps, hole<float>) {}

  std::span<float> operator[](std::int64_t index) {
    return std::span(values).subspan(index * steps, steps);
  }
  std::span<const float> operator[](std::int64_t index) const {
    return std::span(values).subspan(index * steps, steps);
  }

  /// The columns of an array that holds it.
  [[nodiscard]] int width() const { return static_cast<int>(round_up(series, hartley_unit)); }

  std::int64_t series = 0;
  std::int64_t steps = 0;
  std::vector<float> values;
};

/// Calls `visit(series, step)` in an order that suits both a panel and its transpose.
template <class Visit>
void for_each_transposing(int threads, std::int64_t series, std::int64_t steps, Visit visit) {
  parallel_ranges(threads, steps, 64, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t index = 0; index < series; ++index) {
      for (std::int64_t step = begin; step < end; ++step) visit(index, step);
    }
  });
}

/// An array of steps by `width()`, whose spare columns are zero.
inline std::vector<float> steps_first(int threads, const Panel& panel) {
  const int width = panel.width();
  std::vector<float> array(panel.steps * width);
  for_each_transposing(threads, panel.series, panel.steps, [&](auto index, auto step) {
    array[step * width + index] = panel.values[index * panel.steps + step];
  });
  return array;
}

/// The powers that values are raised to before a model sees them. The lower ones tame bursts.
enum class Power { one, half, quarter };

inline float raised(float value, Power power) {
  if (power == Power::one) return value;
  const float root = std::sqrt(std::abs(value));
  return std::copysign(power == Power::half ? root : std::sqrt(root), value);
}

inline float lowered(float value, Power power) {
  if (power == Power::one) return value;
  const float square = value * value;
  return std::copysign(power == Power::half ? square : square * square, value);
}

}  // namespace gapless::temporal
