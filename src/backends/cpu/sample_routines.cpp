// Compiled once for each instruction set, into the namespace GAPLESS_INSTRUCTIONS. Each loop comes
// twice: for lines of 16 places, which stay in registers, and for any width.
#include "backends/cpu/sample_routines.hpp"

#include <utility>

#include "backends/cpu/vectors.hpp"

namespace gapless::GAPLESS_INSTRUCTIONS {
namespace {

using Floats = Vectors<float>;
using Vector = Floats::Vector;
constexpr int lanes = Floats::lanes;
constexpr int narrow = 16;
constexpr int any_width = 0;

template <int Distance, int... Lane>
Vector swapped(Vector vector, std::integer_sequence<int, Lane...> /*all*/) {
  return __builtin_shufflevector(vector, vector, (Lane ^ Distance)...);
}

template <int Distance = lanes / 2>
[[gnu::always_inline]] inline Vector total_in_each_lane(Vector vector) {
  if constexpr (Distance == 0) {
    return vector;
  } else {
    return total_in_each_lane<Distance / 2>(
        vector + swapped<Distance>(vector, std::make_integer_sequence<int, lanes>()));
  }
}

Vector products(const float* left, const float* right, int width) {
  Vector sum = Floats::load(left) * Floats::load(right);
  for (int place = lanes; place < width; place += lanes) {
    sum += Floats::load(left + place) * Floats::load(right + place);
  }
  return sum;
}

[[gnu::always_inline]] inline void step_sample(const PartLines& lines, std::int64_t width,
                                               std::int32_t row, std::int32_t column, float value,
                                               float rate) {
  float* left = lines.values + row * width;
  float* right = lines.values + column * width;
  const float left_kept = 1 - rate * lines.penalties[row];
  const float right_kept = 1 - rate * lines.penalties[column];
  const Vector length = rate * (value - total_in_each_lane(products(left, right, width)));
  for (int place = 0; place < width; place += lanes) {
    const Vector of_left = Floats::load(left + place);
    const Vector of_right = Floats::load(right + place);
    Floats::store(left + place, left_kept * of_left + length * of_right);
    Floats::store(right + place, right_kept * of_right + length * of_left);
  }
}

template <int Width>
void descend_at(const SampleRun run, float rate) {
  constexpr int block = 64;
  const std::int64_t width = Width == any_width ? run.lines.width : Width;
  for (int first = 0; first < run.count; first += block) {
    // With the lines looked up first, no load waits to learn where an earlier store goes.
    const TileSample* samples = run.samples + first;
    const int count = run.count - first < block ? run.count - first : block;
    std::int32_t rows[block];
    std::int32_t columns[block];
    for (int index = 0; index < count; ++index) {
      rows[index] = run.tile_lines[samples[index].row];
      columns[index] = run.tile_lines[samples[index].column];
    }
    for (int index = 0; index < count; ++index) {
      step_sample(run.lines, width, rows[index], columns[index], samples[index].value, rate);
    }
  }
}

template <int Width>
void step_line_at(const BatchStep& step, const PartLines& lines, float* __restrict moved) {
  const std::int64_t width = Width == any_width ? lines.width : Width;
  for (int place = 0; place < width; place += lanes) {
    Floats::store(moved + place, step.kept * Floats::load(step.own + place));
  }
  for (int member = 0; member < step.count; ++member) {
    const float* other = lines.values + step.cells[member].line * width;
    const Vector error =
        step.cells[member].value - total_in_each_lane(products(step.own, other, width));
    for (int place = 0; place < width; place += lanes) {
      Floats::store(moved + place,
                    Floats::load(moved + place) + step.rate * error * Floats::load(other + place));
    }
  }
}

template <int Width>
double loss_at(const SampleRun run) {
  constexpr int terms_in_float = 16;
  const std::int64_t width = Width == any_width ? run.lines.width : Width;
  double loss = 0;
  for (int first = 0; first < run.count; first += terms_in_float) {
    Vector errors{};
    Vector penalties{};
    for (int index = first; index < first + terms_in_float && index < run.count; ++index) {
      const TileSample& sample = run.samples[index];
      const std::int32_t row = run.tile_lines[sample.row];
      const std::int32_t column = run.tile_lines[sample.column];
      const float* left = run.lines.values + row * width;
      const float* right = run.lines.values + column * width;
      const Vector error = sample.value - total_in_each_lane(products(left, right, width));
      errors += error * error;
      penalties += run.lines.penalties[row] * products(left, left, width) +
                   run.lines.penalties[column] * products(right, right, width);
    }
    loss += double{errors[0]} + total_in_each_lane(penalties)[0];
  }
  return loss;
}

void descend(const SampleRun& run, float rate) {
  (run.lines.width == narrow ? descend_at<narrow> : descend_at<any_width>)(run, rate);
}

void step_line(const BatchStep& step, const PartLines& lines, float* moved) {
  (lines.width == narrow ? step_line_at<narrow> : step_line_at<any_width>)(step, lines, moved);
}

double loss(const SampleRun& run) {
  return (run.lines.width == narrow ? loss_at<narrow> : loss_at<any_width>)(run);
}

}  // namespace

const SampleRoutines sample_routines{descend, step_line, loss};

}  // namespace gapless::GAPLESS_INSTRUCTIONS
