#pragma once

#include <cstdint>
#include <vector>

#include "complete/job.hpp"
#include "complete/scaling.hpp"

namespace gapless {

/// Some of a table's rows or columns, numbered anew.
struct Selection {
  static constexpr std::int32_t left_out = -1;

  std::vector<std::int32_t> members;  ///< The table's index of each one that is selected.
  std::vector<std::int32_t> places;   ///< For each of the table's, its place in `members`.

  [[nodiscard]] std::int64_t size() const { return std::ssize(members); }
};

/// How a table maps to the matrix that the solver sees. Empty rows and columns are left out, so
/// that they cost nothing; only time steps are all kept, as an empty one has neighbours.
struct Frame {
  Frame(const Job& job, Scaling column_scaling);

  Scaling scaling;
  Selection rows;
  Selection columns;
};

}  // namespace gapless
