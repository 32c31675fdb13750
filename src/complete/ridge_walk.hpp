#pragma once

#include <cmath>
#include <optional>
#include <utility>

namespace gapless {

/// Lowers the ridge by `stride` while that helps, or else raises it. `step(best, factor)` tries
/// `factor` times the ridge of `best`, and gives that fit only if it is better. A fit has a `loss`.
template <class Fit, class Step>
Fit walk_ridge(Fit best, double stride, const Step& step) {
  constexpr double steep_fall = 0.6;
  for (const double direction : {1 / stride, stride}) {
    bool has_moved = false;
    double factor = direction;
    while (std::optional<Fit> next = step(best, factor)) {
      // An error that falls with the ridge is mostly the ridge's own bias, so go faster.
      factor = next->loss < steep_fall * best.loss ? std::pow(direction, 3) : direction;
      best = std::move(*next);
      has_moved = true;
    }
    if (has_moved) break;
  }
  return best;
}

}  // namespace gapless
