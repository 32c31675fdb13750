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

}  // namespace gapless::steps
