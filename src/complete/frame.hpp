#pragma once

#include <cstdint>
#include <vector>

#include "complete/job.hpp"
#include "complete/scaling.hpp"
#include "survey/known_cells.hpp"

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

  /// Calls `visit(place of the column, scaled value)` along one row of the frame.
  template <class Visit>
  void for_scaled_row(const KnownCells& known, std::int64_t row, const Visit& visit) const {
    const std::int64_t skipped = skips_diagonal ? rows.members[row] : Selection::left_out;
    known.for_row(rows.members[row], [&](std::int64_t column, double value) {
      const std::int32_t place = columns.places[column];
      if (place != Selection::left_out && column != skipped)
        visit(place, scaling.scaled({rows.members[row], column}, value));
    });
  }

  Scaling scaling;
  Selection rows;
  Selection columns;
  bool skips_diagonal = false;  ///< A constant one says nothing of the other cells.
};

}  // namespace gapless
