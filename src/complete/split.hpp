// A matrix that is completed in parts: its rows or its columns are dealt out, and each part has a
// factor of its own for the other side, whose lines they all share.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "kernels/low_rank_types.hpp"
#include "lowrank/completion.hpp"
#include "parts/partition.hpp"

namespace gapless {

constexpr int most_parts = 4096;

struct Split {
  Side side = Side::rows;  ///< The one that is dealt out.
  RowGroups groups;
};

/// The factors of a whole matrix or of its parts. The parts' factors for the shared side lie one
/// below the other.
struct PartedFactors {
  Factors stacked;
  std::shared_ptr<const Split> split;  ///< Null for a whole matrix.

  [[nodiscard]] double estimate(std::int64_t row, std::int64_t column) const;
};

struct PartedFit {
  PartedFactors factors;
  AlsOutcome outcome;
};

/// The lines that `side` names, as rows.
Matrix lines_as_rows(Matrix values, Side side);
Matrix rows_of(const Matrix& values, std::span<const std::int64_t> rows);
DenseMatrix<double> rows_of(const DenseMatrix<double>& factor, std::span<const std::int64_t> rows);

Factors stack(const Split& split, const std::vector<Factors>& parts);
/// A factor without lines stays so.
std::vector<Factors> unstack(const Split& split, const Factors& stacked);

}  // namespace gapless
