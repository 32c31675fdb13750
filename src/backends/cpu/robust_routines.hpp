// The inner loops of constrained robust PCA, each over a range of rows that begins with a slab.
#pragma once

#include <tuple>

#include "kernels/robust.hpp"
#include "kernels/robust_passes.hpp"

namespace gapless {

template <class T>
struct VectorPass {
  Columns<const T> basis;
  const T* coefficients;
  const T* values;
  T* states;
};

/// Sets the totals of these rows.
template <class T, class Rule>
using PassRoutine = void (*)(const VectorPass<T>& pass, const Rule& rule, std::int64_t begin,
                             std::int64_t end, double* totals);

template <class T>
struct RobustRoutinesFor {
  /// Adds to the upper triangle.
  void (*gram)(const Columns<const T>& columns, std::int64_t begin, std::int64_t end,
               double* products);
  void (*combine)(const Columns<const T>& from, const double* weights, const Columns<T>& to,
                  std::int64_t begin, std::int64_t end);
  std::tuple<PassRoutine<T, robust::Survey<T>>, PassRoutine<T, robust::Advance<T>>,
             PassRoutine<T, robust::Measure<T>>, PassRoutine<T, robust::Finish<T>>>
      passes;
};

struct RobustRoutines {
  RobustRoutinesFor<float> floats;
  RobustRoutinesFor<double> doubles;
};

}  // namespace gapless
