// Low-rank completion of a matrix in host memory: the way in for the code above the solver.
#pragma once

#include <memory>

#include "gapless/context.hpp"
#include "gapless/matrix.hpp"
#include "kernels/device.hpp"
#include "kernels/low_rank_types.hpp"
#include "lowrank/settings.hpp"

namespace gapless {

/// The estimate of a cell is the dot product of its row of `left` and its row of `right`. With
/// offsets, a row of `left` ends in (its offset, 1) and a row of `right` in (1, its offset).
struct Factors {
  DenseMatrix<double> left;
  DenseMatrix<double> right;

  [[nodiscard]] double estimate(std::int64_t row, std::int64_t column) const;
};

struct LowRankFit {
  Factors factors;
  AlsOutcome outcome;
};

/// Holds one matrix on a device for any number of fits in precision T. It picks the dense or the
/// sparse layout from the share of known cells, whichever way they arrive.
template <class T>
class Completion {
 public:
  Completion(const Context& context, Device& device, DenseMatrix<T> values);
  Completion(const Context& context, Device& device, const SparseMatrix& values);
  /// For cells in the device's memory, which must outlive this. They stay dense.
  Completion(const Context& context, Device& device, const DenseCells<T>& cells);
  ~Completion();

  [[nodiscard]] bool is_sparse() const;

  /// Starts from `start` if given. It must agree on offsets. Ranks that it lacks start at random,
  /// and if it has too many the strongest are kept.
  LowRankFit fit(const AlsSettings& settings, const Factors* start = nullptr);

  /// Finds `left` alone, exactly, for rows that `right` was not fitted on.
  Factors fit_rows(const AlsSettings& settings, const DenseMatrix<double>& right);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Writes the estimates of `count` whole rows, from `first_row` on, to `estimates`. Computes in
/// precision T, on the context's CPU threads.
template <class T>
void estimate_rows(const Context& context, const Factors& factors, std::int64_t first_row,
                   std::int64_t count, T* estimates);

/// Roughly the arithmetic of one fit, for `open_device`.
double fit_operations(std::int64_t rows, std::int64_t columns, std::int64_t known, int rank);

}  // namespace gapless
