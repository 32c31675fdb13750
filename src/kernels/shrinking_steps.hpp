// Steps that shrink singular values, for the low-rank tensor of time series.
#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/array_steps.hpp"

namespace gapless::steps {

/// The share of a singular value that is left after `threshold` is taken from it.
constexpr float share_above(float squared_singular, float threshold) {
  return squared_singular > threshold * threshold ? 1 - threshold / std::sqrt(squared_singular) : 0;
}

/// Over a basis: weighs each vector by the share of its singular value that is kept, less the
/// share kept outside the basis. The first `free` lose next to nothing. Then steers the basis's
/// image.
struct ShrinkBasis {
  const float* basis;
  const float* singular_squares;  ///< On the diagonal of a square as wide as the basis.
  int width;
  int free;
  float threshold;
  const float* share_outside;
  float* weighted;
  float* image;

  constexpr float operator()(Place at) const {
    const float share = share_above(singular_squares[at.column * (width + 1)], threshold);
    const float lost_squared = (1 - share) * (1 - share);
    const float kept = at.column < free ? 1 - lost_squared * lost_squared : share;
    weighted[at.index] = basis[at.index] * (kept - *share_outside);
    // Some of the basis itself keeps the image from collapsing onto the strongest vectors.
    image[at.index] += 0.1F * threshold * threshold * basis[at.index];
    return 0;
  }
};

/// Over one cell: treats the `count` singular values outside a basis as equal.
struct ShareOutside {
  const double* all_squares;
  const float* singular_squares;
  int width;
  int count;
  float threshold;
  float* share;

  constexpr float operator()(Place /*at*/) const {
    double outside = *all_squares;
    for (int place = 0; place < width; ++place) outside -= singular_squares[place * (width + 1)];
    *share = share_above(static_cast<float>(outside / count), threshold);
    return 0;
  }
};

/// Brings the three shrunken unfoldings of a tensor to agree with each other and with what is
/// known. Rows are (day, slot), but in the slot's unfolding they are (slot, day).
struct Reconcile {
  const float* known;
  float* filled;
  float* inputs[3];  ///< `filled` less each mode's dual variable.
  const float* shrunken[3];
  const float* shares_outside;
  int days;
  int slots;
  int width;
  float dual_decay;

  constexpr float operator()(Place at) const {
    // A division of integers would keep the compiler from using vectors.
    const auto day = static_cast<std::int64_t>((static_cast<double>(at.row) + 0.5) / slots);
    const std::int64_t turned = ((at.row - day * slots) * days + day) * width + at.column;
    const float old = filled[at.index];
    const float by_series =
        shrunken[0][at.index] + (shares_outside[0] - 1) * inputs[0][at.index] + old;
    const float by_day =
        shrunken[1][at.index] + (shares_outside[1] - 1) * inputs[1][at.index] + old;
    const float by_slot = shrunken[2][turned] + (shares_outside[2] - 1) * inputs[2][turned] + old;
    const float mean = (by_series + by_day + by_slot) * (1.0F / 3);
    const float given = known[at.index];
    const float agreed = is_hole(given) ? mean : given;
    filled[at.index] = agreed;
    inputs[0][at.index] = agreed - dual_decay * (by_series - agreed);
    inputs[1][at.index] = agreed - dual_decay * (by_day - agreed);
    inputs[2][turned] = agreed - dual_decay * (by_slot - agreed);
    return 0;
  }
};

}  // namespace gapless::steps
