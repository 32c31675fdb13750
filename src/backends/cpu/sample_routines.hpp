// The inner loops of descent on parts. As in routines.hpp, there is no inline code.
#pragma once

#include "kernels/samples.hpp"

namespace gapless {

/// Consecutive samples of one tile.
struct SampleRun {
  const TileSample* samples;
  int count;
  const std::int32_t* tile_lines;
  PartLines lines;
};

struct BatchStep {
  const float* own;
  float kept;
  float rate;
  const CrossingLine* cells;
  int count;
};

struct SampleRoutines {
  /// Moves the two lines of each sample in turn.
  void (*descend)(const SampleRun& run, float rate);
  /// Writes where one line is to go.
  void (*step_line)(const BatchStep& step, const PartLines& lines, float* moved);
  double (*loss)(const SampleRun& run);
};

}  // namespace gapless
