// Steps that are taken for each cell of an array, written once for all back ends. A step is called
// with a row and a column, and returns its term of a sum that the caller may ask for.
#pragma once

#include <cmath>
#include <cstdint>

#include "core/random.hpp"

namespace gapless::steps {

struct Place {
  std::int64_t row;
  int column;
  std::int64_t index;  ///< In an array of the shape that the step is taken over.
};

constexpr bool is_hole(float value) {
  return value != value;  // NOLINT(misc-redundant-expression): true for NaN alone
}

constexpr float ratio_or_zero(double above, double below) {
  return below > 0 ? static_cast<float>(above / below) : 0;
}

/// to = scale * from + diagonal * identity
struct Scale {
  const float* from;
  float* to;
  float scale;
  float diagonal = 0;

  constexpr float operator()(Place at) const {
    to[at.index] = scale * from[at.index] + (at.row == at.column ? diagonal : 0);
    return 0;
  }
};

struct AddScaled {
  const float* from;
  float* to;
  float scale;

  constexpr float operator()(Place at) const {
    to[at.index] += scale * from[at.index];
    return 0;
  }
};

struct Square {
  const float* from;
  float* to;

  constexpr float operator()(Place at) const {
    return to[at.index] = from[at.index] * from[at.index];
  }
};

/// Mean 0 and variance 1, in the first `columns` of each row.
struct WhiteNoise {
  Random random;
  int columns;
  float* to;

  constexpr float operator()(Place at) const {
    constexpr float root_of_three = 1.7320508F;
    const auto bits = static_cast<std::int32_t>(random.bits(at.index) >> 32);
    to[at.index] = at.column < columns ? static_cast<float>(bits) * 0x1p-31F * root_of_three : 0;
    return 0;
  }
};

/// Copies what is known, and leaves the holes.
struct Reveal {
  const float* known;
  float* to;

  constexpr float operator()(Place at) const {
    const float kept = to[at.index];
    to[at.index] = is_hole(known[at.index]) ? kept : known[at.index];
    return 0;
  }
};

/// One over the root of a power that is a row's common part times its band's level for a series.
struct Whitening {
  static constexpr float least_power = 1e-5F;

  const float* common;
  const std::int32_t* band_of_row;
  const float* levels;
  int width;
  float* to;

  constexpr float operator()(Place at) const {
    to[at.index] = 1 / std::sqrt(common[at.row] * levels[band_of_row[at.row] * width + at.column] +
                                 least_power);
    return 0;
  }
};

struct Multiply {
  const float* factors;
  float* to;

  constexpr float operator()(Place at) const {
    to[at.index] *= factors[at.index];
    return 0;
  }
};

/// The vectors of the conjugate gradient method, on the holes of `known` alone.
struct Conjugate {
  const float* known;
  const float* column_scales;  ///< The preconditioner.
  float* solution;
  float* residual;
  float* direction;
  const float* image;
};

/// The residual is what it holds less `image`. Sums its size.
struct BeginConjugate {
  Conjugate of;

  constexpr float operator()(Place at) const {
    const float difference = of.residual[at.index] - of.image[at.index];
    const float residual = is_hole(of.known[at.index]) ? difference : 0;
    of.residual[at.index] = residual;
    return residual * (of.direction[at.index] = residual * of.column_scales[at.column]);
  }
};

struct Dot {
  const float* left;
  const float* right;

  constexpr float operator()(Place at) const { return left[at.index] * right[at.index]; }
};

/// Sums the size of the new residual.
struct AdvanceConjugate {
  Conjugate of;
  const double* size;
  const double* curvature;

  constexpr float operator()(Place at) const {
    const float length = ratio_or_zero(*size, *curvature);
    const float moved = of.residual[at.index] - length * of.image[at.index];
    const float residual = is_hole(of.known[at.index]) ? moved : 0;
    of.solution[at.index] += length * of.direction[at.index];
    of.residual[at.index] = residual;
    return residual * residual * of.column_scales[at.column];
  }
};

struct TurnConjugate {
  Conjugate of;
  const double* old_size;
  const double* new_size;

  constexpr float operator()(Place at) const {
    of.direction[at.index] = of.residual[at.index] * of.column_scales[at.column] +
                             ratio_or_zero(*new_size, *old_size) * of.direction[at.index];
    return 0;
  }
};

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
