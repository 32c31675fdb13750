#pragma once

#include <memory>
#include <vector>

#include "federation/line_systems.hpp"
#include "gapless/context.hpp"
#include "shards/shards.hpp"

namespace gapless::federation {

/// An owner's scaled cells, and its two passes over them in each round.
class OwnCells {
 public:
  OwnCells(const Context& context, const SparseMatrix& cells);

  [[nodiscard]] std::int64_t known() const { return known_; }

  struct Solved {
    DenseMatrix<double> right;
    double objective = 0;  ///< The squared error, plus the ridge on `right`.
  };
  [[nodiscard]] Solved solve_columns(const DenseMatrix<double>& left, double ridge) const;
  /// Appends a system for every row, whether it has a known cell or not.
  void append_row_systems(const DenseMatrix<double>& right, std::vector<double>& message) const;

 private:
  /// Calls `take(first line, systems)` batch after batch. Returns the sum of squares of the values
  /// less the offsets of `other`.
  template <class Take>
  double for_systems(Side side, const DenseMatrix<double>& other, const Take& take) const;

  Context context_;
  std::int64_t known_;
  std::unique_ptr<Device> device_;
  Shards<double> shards_;
};

}  // namespace gapless::federation
