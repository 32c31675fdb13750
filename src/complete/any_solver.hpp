// One way in to every low-rank solver, for a whole matrix or for its parts.
#pragma once

#include <memory>
#include <span>

#include "complete/split.hpp"
#include "gapless/fill.hpp"

namespace gapless {

/// Whether the method is one of those behind `AnySolver`.
constexpr bool is_low_rank(Method method) {
  return method == Method::als || method == Method::sgd || method == Method::lsh_sgd ||
         method == Method::srmf || method == Method::nmf || method == Method::lmafit ||
         method == Method::svt;
}

constexpr bool has_ridge(Method method) {
  return method != Method::lmafit && method != Method::svt;
}

constexpr bool has_offsets(Method method) {
  return has_ridge(method) && method != Method::nmf && method != Method::lsh_sgd;
}

constexpr bool can_resume(Method method) {
  return method != Method::svt && method != Method::lsh_sgd;
}

/// What defines a fit, besides its `AlsSettings`.
struct SolverChoice {
  Method method = Method::als;  ///< Also for `sgd`, which is a step of that solver.
  double smoothness = 0;        ///< For `srmf`.
  int batch = 1;                ///< For `lsh_sgd`.
  bool starts_anew = false;     ///< So that a count of epochs is that of the whole fit.
  PartitionSettings partition{.parts = 1};
};

struct SolverSetup {
  const Context& context;
  Device& device;
  Precision precision;  ///< Not `automatic`. Dense values come in it.
  SolverChoice choice;
  std::span<const double> times;  ///< Of the rows, if they are time steps.
};

/// Holds one matrix on a device. Factors are stacked where it is split.
class AnySolver {
 public:
  virtual ~AnySolver() = default;

  virtual LowRankFit fit(const AlsSettings& settings, const Factors* start) = 0;
  /// Finds `left` alone, for rows that `right` was not fitted on.
  virtual Factors fit_rows(const AlsSettings& settings, const DenseMatrix<double>& right) = 0;
};

/// Some value must be known. `split` is null for a whole matrix, and else outlives the result.
std::unique_ptr<AnySolver> open_solver(const SolverSetup& setup, Matrix values, const Split* split);

/// Factors whose estimates are all 0.
Factors zero_factors(std::int64_t rows, std::int64_t columns, const AlsSettings& settings);

}  // namespace gapless
