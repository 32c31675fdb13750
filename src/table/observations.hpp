// From a list of observations to a matrix, with repeats of a cell merged.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "gapless/files.hpp"
#include "gapless/matrix.hpp"

namespace gapless {

struct Observations {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::vector<std::int32_t> row;
  std::vector<std::int32_t> column;
  std::vector<double> value;  ///< NaN says that the cell is a hole, and never clashes.
};

struct MergeRule {
  Duplicates duplicates = Duplicates::error;
  /// Throws the error for two observations, given by position, that disagree about a cell.
  std::function<void(std::int64_t, std::int64_t)> reject;
  int threads = 1;
};

template <class M>
struct Gathered {
  M matrix;
  std::vector<bool> is_repeat;  ///< For each observation, whether an earlier one has its cell.
  bool has_repeats = false;
};

Gathered<DenseMatrix<double>> gather_dense(const Observations& list, const MergeRule& rule);
Gathered<SparseMatrix> gather_sparse(const Observations& list, const MergeRule& rule);

/// Merges `value` into `cell`, which holds `count` values so far. False if the two clash.
bool merge_into(double& cell, std::int32_t& count, double value, Duplicates duplicates);

}  // namespace gapless
