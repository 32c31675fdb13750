// Robust PCA of a whole matrix: principal component pursuit, with holes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "gapless/context.hpp"
#include "gapless/matrix.hpp"

namespace gapless {

/// The low-rank part L minimises |L|_* + alpha * (the sum of |value - L| over the known cells).
struct PursuitOptions {
  /// By default 1 / sqrt(the longer side * the share of cells that are known).
  std::optional<double> alpha;
  /// Differences up to this size count by their squares (Huber's loss). A size near that of the
  /// noise keeps the noise out of L, which is then of lower rank and found sooner.
  double noise = 0;
  std::optional<int> max_rank;
  /// The distance from the conditions of optimality, relative to L, at which to stop.
  double tolerance = 1e-5;
  int max_iterations = 500;
};

/// L = scale * left * right'. The sparse part is what L leaves of the known cells.
struct LowRankPart {
  /// A row for each row of the matrix. Its columns are orthogonal, and the longest comes first.
  /// Times `scale`, the first k are the best dictionary of k columns for the matrix's columns.
  DenseMatrix<float> left;
  /// A row for each column of the matrix. Its columns are orthonormal.
  DenseMatrix<float> right;
  double scale = 1;  ///< A power of two, which keeps the factors within the range of floats.
  int iterations = 0;
  bool converged = false;
  std::string device;

  [[nodiscard]] std::int64_t rank() const { return left.columns; }
  /// A cell of L, whether it was known or a hole.
  [[nodiscard]] double operator()(std::int64_t row, std::int64_t column) const;
};

/// Beside the matrix and the result, this takes four bytes for each cell, holes included.
LowRankPart pursue(const Context& context, const PursuitOptions& options, const Matrix& matrix);

}  // namespace gapless
