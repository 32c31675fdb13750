// How a dictionary's columns are made and renewed.
#pragma once

#include <cstdint>

#include "kernels/frame_mask_steps.hpp"

namespace gapless::frame_steps {

/// Over a plane. One column becomes the frame, with the background where a thing covers it. The
/// others move half the way to what is seen, and all the way where a thing has settled.
struct Renew {
  Plane plane;
  int width;
  std::int64_t length;
  int count;
  int replaced;
  float gain;  ///< Of the frame over the column before the replaced one.
  float threshold;
  const float* light;
  const float* clean;
  const Sight* sights;
  float* columns;

  constexpr int operator()(int x, int y) const {
    const std::int64_t at = plane.at(x, y);
    const Sight sight = sight_of(sights, width, plane, x, y);
    if (sight != Sight::covered && light[at] != clean[at]) {
      const float move = (sight == Sight::settled ? 1 : 0.5F) * (light[at] - clean[at]);
      for (int column = 0; column < count; ++column) columns[column * length + at] += move;
    }
    columns[replaced * length + at] = sight == Sight::covered ? hidden(at) : light[at];
    return 0;
  }

  /// A background keeps a trace of what is before it, which renewals would pile up. So the last
  /// column is carried on, unless the light has clearly changed in more than its strength.
  [[nodiscard]] constexpr float hidden(std::int64_t at) const {
    const float carried = gain * columns[(replaced + count - 1) % count * length + at];
    return levels * magnitude(clean[at] - carried) < threshold ? carried : clean[at];
  }
};

/// Over a plane: columns made of the low-rank part of some frames. Pursuit shrinks that part, and
/// most where traffic hides the ground. So each sample is moved to where most of the frames agree.
struct Combine {
  static constexpr int most_frames = 32;

  Plane plane;
  std::int64_t length;
  int frames;
  int rank;
  int count;
  float leeway;  ///< Residuals agree within this.
  const float* lights;
  const float* factors;  ///< `rank` for each sample.
  const float* weights;  ///< `rank` for each frame.
  float* columns;

  constexpr int operator()(int x, int y) const {
    const std::int64_t at = plane.at(x, y);
    float fits[most_frames]{};
    float residuals[most_frames]{};
    for (int frame = 0; frame < frames; ++frame) {
      for (int index = 0; index < rank; ++index) {
        fits[frame] += factors[at * rank + index] * weights[frame * rank + index];
      }
      residuals[frame] = lights[frame * length + at] - fits[frame];
    }
    Cluster best = around(0, residuals);
    for (int frame = 0; frame < frames && 2 * best.size <= frames; ++frame) {
      if (const Cluster other = around(residuals[frame], residuals); other.size > best.size)
        best = other;
    }
    const float shift = best.size > 2 ? best.sum / best.size : 0;
    for (int column = 0; column < count; ++column) {
      columns[column * length + at] = fits[(2 * column + 1) * frames / (2 * count)] + shift;
    }
    return 0;
  }

  struct Cluster {
    int size;
    float sum;
  };

  [[nodiscard]] constexpr Cluster around(float centre, const float* residuals) const {
    Cluster cluster{};
    for (int frame = 0; frame < frames; ++frame) {
      const bool agrees = magnitude(residuals[frame] - centre) <= leeway;
      cluster.size += agrees;
      cluster.sum += agrees ? residuals[frame] : 0;
    }
    return cluster;
  }
};

}  // namespace gapless::frame_steps
