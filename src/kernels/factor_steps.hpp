// Steps over factors and their cells, in either precision, for the classic methods of completion.
#pragma once

#include <cstdint>

#include "kernels/array_steps.hpp"
#include "kernels/low_rank_types.hpp"

namespace gapless::steps {

/// to = kept * to + scale * from
template <class T>
struct Mix {
  const T* from;
  T* to;
  T scale;
  T kept;

  constexpr float operator()(Place at) const {
    to[at.index] = kept * to[at.index] + scale * from[at.index];
    return 0;
  }
};

template <class T>
struct InnerProduct {
  const T* left;
  const T* right;

  constexpr float operator()(Place at) const { return left[at.index] * right[at.index]; }
};

/// Over some places of every line.
template <class T>
struct CopyPlaces {
  Lines<T> from;
  int from_place;
  Lines<T> to;
  int to_place;

  constexpr float operator()(Place at) const {
    to[at.row][to_place + at.column] = from[at.row][from_place + at.column];
    return 0;
  }
};

/// product = sparse lines
template <class T>
struct MultiplySparse {
  CompressedLines<T> sparse;
  Lines<T> lines;
  T* product;

  constexpr float operator()(Place at) const {
    T sum = 0;
    for (auto entry = sparse.starts[at.row]; entry < sparse.starts[at.row + 1]; ++entry) {
      sum += sparse.values[entry] * lines[sparse.indices[entry]][at.column];
    }
    product[at.index] = sum;
    return 0;
  }
};

/// Over one column, with a row for each line: coordinate descent on the line's least-squares
/// problem, which keeps it from going below zero. Sums how far that lowers the objective.
template <class T>
struct DescendAboveZero {
  Lines<T> own;
  Lines<T> gradient;  ///< Of the squared error alone. It is used up.
  const T* matrices;  ///< As `ShardKernels::add_normal_matrices` leaves them.
  int rank;
  int rounds;
  T ridge;

  constexpr float operator()(Place at) const {
    const T* matrix = matrices + at.row * rank * own.width;
    T* line = own[at.row];
    T* slopes = gradient[at.row];
    T gain = 0;
    for (int turn = 0; turn < rounds * rank; ++turn) {
      const int place = turn % rank;
      const T slope = slopes[place] - ridge * line[place];
      const T curvature = matrix[place * own.width + place] + ridge;
      const T free_move = curvature > 0 ? slope / curvature : 0;
      const T move = free_move < -line[place] ? -line[place] : free_move;
      if (move == 0) continue;
      line[place] += move;
      gain += move * (2 * slope - move * curvature);
      for (int k = 0; k < place; ++k) slopes[k] -= move * matrix[k * own.width + place];
      for (int k = place; k < rank; ++k) slopes[k] -= move * matrix[place * own.width + k];
    }
    return gain;
  }
};

/// Moves a multiplier for each known cell along its residual, with Nesterov's momentum. Sums the
/// squared residuals. It goes over dense cells, or over one column with a row for each listed cell.
template <class T>
struct AscendResiduals {
  const std::int32_t* rows;  ///< Null for dense cells.
  const std::int32_t* columns;
  const T* values;
  T* multipliers;
  T* velocities;
  Lines<T> left;
  Lines<T> right;
  int rank;
  T length;
  T momentum;

  constexpr float operator()(Place at) const {
    T residual = values[at.index];
    if (is_hole(static_cast<float>(residual))) return 0;
    const T* from_row = left[rows != nullptr ? rows[at.index] : at.row];
    const T* from_column = right[rows != nullptr ? columns[at.index] : at.column];
    for (int place = 0; place < rank; ++place) residual -= from_row[place] * from_column[place];
    velocities[at.index] = momentum * velocities[at.index] + length * residual;
    multipliers[at.index] += momentum * velocities[at.index] + length * residual;
    return residual * residual;
  }
};

}  // namespace gapless::steps
