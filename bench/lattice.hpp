#pragma once

#include <cmath>
#include <cstdint>

#include "core/random.hpp"

namespace gapless {

using Index = std::int64_t;

/// A grid of points in two or three dimensions, numbered along x first.
struct Lattice {
  Lattice(int given_dimensions, double points)
      : dimensions(given_dimensions), side(std::llround(std::pow(points, 1.0 / dimensions))) {}

  [[nodiscard]] Index size() const { return side * side * (dimensions == 3 ? side : 1); }

  /// Calls `visit(neighbour, dx, dy, dz)` within a box.
  template <class Visit>
  void around(Index point, int reach, Visit visit) const {
    const Index x = point % side, y = point / side % side, z = point / side / side;
    const auto is_inside = [&](Index at) { return at >= 0 && at < side; };
    const int depth = dimensions == 3 ? reach : 0;
    for (int dz = -depth; dz <= depth; ++dz) {
      for (int dy = -reach; dy <= reach; ++dy) {
        for (int dx = -reach; dx <= reach; ++dx) {
          if (is_inside(x + dx) && is_inside(y + dy) && is_inside(z + dz)) {
            visit(point + dx + side * (dy + side * dz), dx, dy, dz);
          }
        }
      }
    }
  }

  int dimensions;
  Index side;
};

/// Shuffles within runs of `run`, a power of two, and is its own inverse.
inline Index renumbered(Index index, Index run, Index count) {
  const Index first = index / run * run;
  const Index key = static_cast<Index>(Random(0, 0).bits(first) % run);
  return first + run > count ? index : first + ((key - index) & (run - 1));
}

}  // namespace gapless
