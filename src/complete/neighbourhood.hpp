// A low-rank model misses what only a few rows or columns share, such as hosts at one site. Its
// errors on known cells show that: if it is too low for the rows that are nearest to this one in
// a column, it is likely too low here as well. Likewise for the nearest columns in a row.
#pragma once

#include <span>
#include <vector>

#include "complete/als_part.hpp"
#include "complete/frame.hpp"
#include "complete/nearest_lines.hpp"
#include "complete/split.hpp"

namespace gapless {

class Neighbourhood {
 public:
  Neighbourhood(const KnownCells& known, const Frame& frame, const PartedFactors& factors,
                NearestLines rows, NearestLines columns);
  /// Finds the nearest lines on the sides that `pull` names.
  Neighbourhood(const Context& context, const KnownCells& known, const Frame& frame,
                const PartedFactors& factors, const NeighbourPull& pull);

  /// What to add to the scaled estimates of these cells of the table.
  [[nodiscard]] std::vector<double> shifts(const Context& context, const Frame& frame,
                                           const NeighbourPull& pull,
                                           std::span<const Cell> cells) const;

  /// The shifts along one row of the frame at a time.
  class Row {
   public:
    Row(const Neighbourhood& whole, const NeighbourPull& pull);

    void move_to(std::int64_t row);
    [[nodiscard]] double shift(std::int64_t column) const;

   private:
    struct Evidence {
      double errors = 0;
      double weight = 0;

      [[nodiscard]] double shrunk_mean() const;
    };

    template <class Visit>
    void for_evidence(const Visit& visit);

    const Neighbourhood& whole_;
    NeighbourPull pull_;
    std::int64_t row_ = Selection::left_out;
    std::vector<Evidence> own_;
    std::vector<Evidence> of_near_rows_;
  };

 private:
  SparseMatrix errors_;
  NearestLines rows_;
  NearestLines columns_;
};

}  // namespace gapless
