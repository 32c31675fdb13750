#pragma once

#include <memory>
#include <vector>

#include "classic/start.hpp"

namespace gapless::classic {

/// The matrix that singular value thresholding works on: a number for each known cell, and zero in
/// the holes. It starts as `scale` times the values.
template <class T>
class Multipliers {
 public:
  Multipliers(Workspace<T>& space, double scale);

  /// product = this other, or its transpose for the columns.
  void multiply(Side side, Lines<T> other, int places, Lines<T> product);

  /// Moves along the residual of the first `rank` places of `factors`. Returns its squared size.
  double ascend(const BlockPair<T>& factors, int rank, double length, double momentum);

 private:
  /// Dense cells have one of these, and sparse cells one in the order of each side.
  struct Copy {
    Buffer<T> values;
    Buffer<T> multipliers;
    Buffer<T> velocities;
    Buffer<std::int64_t> starts;
    Buffer<std::int32_t> lines;
    Buffer<std::int32_t> indices;
  };

  Copy& add_copy(std::vector<T> values, double scale);
  CompressedLines<T> add_lines(const SparseMatrix& cells, double scale);

  Workspace<T>& space_;
  std::vector<Copy> copies_;
  std::unique_ptr<ShardKernels<T>> kernels_;
};

}  // namespace gapless::classic
