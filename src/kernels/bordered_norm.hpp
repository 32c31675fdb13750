// The nuclear norm of a dictionary with one more column, as a function of that column.
//
// With M = Q diag(s) V' and m = Q a + p, [M | m] has the singular values of [diag(s) a; 0 t], where
// t = |p|. Since sqrt(x) is the integral of log(1 + x / w^2) / pi over w > 0, their sum is
//
//   f(a, t) = sum(s) + integral of log(1 + sum(a^2 / (s^2 + w^2)) + t^2 / w^2) / pi.
//
// In log(w), the trapezoid rule for it errs by exp(-pi^2 / step), however the singular values lie.
// So neither f nor its gradient needs singular vectors, and every node is independent work.
//
// The code is run by a `Crew`: one thread on a CPU, or all threads of a block on a GPU.
//   each(count, task)               calls task(index) once for each index
//   sums(count, terms, term, sums)  sets sums[index] to the sum of term(index, 0 ... terms - 1)
//   total(count, term)              returns the sum of term(0 ... count - 1) to every member
// The first two end in a barrier. Every member of the crew holds its own copy of all other
// variables.
#pragma once

#include <cmath>
#include <numbers>

#include "gapless/separate.hpp"

#ifdef __CUDACC__
#define GAPLESS_BY_CREW __device__
#else
#define GAPLESS_BY_CREW
#endif

namespace gapless::robust {

constexpr double at_least(double value, double floor) {
  return value > floor ? value : floor;
}

constexpr double at_most(double value, double ceiling) {
  return value < ceiling ? value : ceiling;
}

/// A trapezoid rule in log(w), for numbers of size 1.
struct Quadrature {
  int nodes;
  double first;
  double step;

  [[nodiscard]] GAPLESS_BY_CREW double node(int index) const {
    return std::exp(first + step * index);
  }
};

/// Memory that a crew shares, for `bounds_of`.
struct BoundsMemory {
  static constexpr int nodes = 256;

  double singular_values[most_dictionary_columns];
  double along[most_dictionary_columns];       ///< a
  double dual_along[most_dictionary_columns];  ///< Q' g
  double integrands[2][nodes];
  double integrals[2];
};

/// Of a split x = m + e, and of a dual vector g that is within +-alpha, and 0 in the holes.
struct SplitSums {
  double across;       ///< t
  double sparse_cost;  ///< alpha |e|_1
  double dual_squares;
  double dual_times_value;
};

/// The objective, and the bound g.x + trace sqrt(diag(s^2) - h h') with h = s o Q' g and |g| <= 1.
template <class Crew>
GAPLESS_BY_CREW Optimality bounds_of(Crew& crew, BoundsMemory& memory, int rank,
                                     const SplitSums& sums) {
  constexpr Quadrature rule{BoundsMemory::nodes, -40, 0.3};
  double dictionary_norm = 0;
  double size = sums.across;
  for (int place = 0; place < rank; ++place) {
    dictionary_norm += memory.singular_values[place];
    size += memory.singular_values[place] + std::fabs(memory.along[place]);
  }
  const double unit = size > 0 ? 1 / size : 0;
  const double dual_unit = 1 / std::sqrt(at_least(sums.dual_squares, 1));
  crew.each(rule.nodes, [&](int node) {
    const double w = rule.node(node);
    double added = (sums.across * unit / w) * (sums.across * unit / w);
    double taken = 0;
    for (int place = 0; place < rank; ++place) {
      const double s = memory.singular_values[place] * unit;
      const double a = memory.along[place] * unit;
      const double h = s * memory.dual_along[place] * dual_unit;
      const double inverse = 1 / (s * s + w * w);
      added += a * a * inverse;
      taken += h * h * inverse;
    }
    memory.integrands[0][node] = w * std::log1p(added);
    memory.integrands[1][node] = w * std::log1p(-at_most(taken, 1 - 0x1p-53));
  });
  crew.sums(
      2, rule.nodes, [&](int which, int node) { return memory.integrands[which][node]; },
      memory.integrals);
  const double weight = size * rule.step / std::numbers::pi;
  return {.objective = dictionary_norm + weight * memory.integrals[0] + sums.sparse_cost,
          .lower_bound =
              dictionary_norm + weight * memory.integrals[1] + dual_unit * sums.dual_times_value};
}

/// Finds the slopes of f: df/da = a o curvatures, and df/dt = kink + t * the last curvature.
/// f is concave in the squares of a and t, so the quadratic with these curvatures lies above it.
template <class T>
class Slopes {
 public:
  /// An error in the slopes enters the objective only by its square.
  static constexpr int nodes = sizeof(T) == sizeof(float) ? 64 : 128;

  struct Memory {
    double node_squares[nodes];
    double node_weights[nodes];
    double weights[nodes];
    double inverse_squares[most_dictionary_columns];  ///< 1 / s^2
    double squares[most_dictionary_columns];          ///< a^2
    double curvatures[most_dictionary_columns + 1];
  };

  /// The numbers in the table that the crew must share as well.
  static constexpr int table_size(int rank) { return (rank + 1) * nodes; }

  /// `size` is that of the vector. All numbers in the memory are relative to it.
  template <class Crew>
  GAPLESS_BY_CREW Slopes(Crew& crew, Memory& memory, double* table, const double* singular_values,
                         int rank, double size)
      : memory_(memory), table_(table), rank_(rank), unit_(1 / size) {
    constexpr Quadrature rule =
        sizeof(T) == sizeof(float) ? Quadrature{nodes, -18, 0.5} : Quadrature{nodes, -27, 0.4};
    const auto square_of = [&](int place) {
      const double s = at_least(at_most(singular_values[place] * unit_, 1e30), 1e-30);
      return s * s;
    };
    crew.each(nodes, [&](int node) {
      const double w = rule.node(node);
      memory.node_squares[node] = w * w;
      memory.node_weights[node] = 2 / std::numbers::pi * rule.step * w * w * w * unit_;
      if (node < rank) memory.inverse_squares[node] = 1 / square_of(node);
    });
    crew.each(rank * nodes, [&](int cell) {
      table[cell] = 1 / (square_of(cell / nodes) + memory.node_squares[cell % nodes]);
    });
  }

  /// For one member of the crew, within `each`.
  GAPLESS_BY_CREW void set_along(int place, double along) const {
    memory_.squares[place] = (along * unit_) * (along * unit_);
  }

  /// Returns the kink, which is the slope in t at t = 0.
  template <class Crew>
  GAPLESS_BY_CREW double find(Crew& crew, double across) const {
    const double t_square = (across * unit_) * (across * unit_);
    const double at_zero = 1 + crew.total(rank_, [&](int place) {
      return memory_.squares[place] * memory_.inverse_squares[place];
    });
    crew.each(nodes, [&](int node) {
      double at_node = 1;
      double fall = 0;  // (at_zero - at_node) / w^2
      for (int place = 0; place < rank_; ++place) {
        const double term = memory_.squares[place] * table_[place * nodes + node];
        at_node += term;
        fall += term * memory_.inverse_squares[place];
      }
      const double w_square = memory_.node_squares[node];
      const double here = w_square * at_node + t_square;
      const double there = w_square * at_zero + t_square;
      const double inverse = 1 / (here * there);
      memory_.weights[node] = memory_.node_weights[node] * there * inverse;
      table_[rank_ * nodes + node] = w_square * fall * here * inverse;
    });
    crew.sums(
        rank_ + 1, nodes,
        [&](int place, int node) { return memory_.weights[node] * table_[place * nodes + node]; },
        memory_.curvatures);
    return 1 / std::sqrt(at_zero);
  }

  [[nodiscard]] GAPLESS_BY_CREW double curvature(int place) const {
    return memory_.curvatures[place];
  }

 private:
  Memory& memory_;
  double* table_;
  int rank_;
  double unit_;
};

}  // namespace gapless::robust
