#pragma once

#include <cstdint>
#include <vector>

#include "complete/job.hpp"
#include "complete/outages.hpp"
#include "core/random.hpp"
#include "survey/oddities.hpp"
#include "survey/series.hpp"

namespace gapless {

/// The long gaps of series that start late or end early. They have a known value on one side only,
/// so a copy must lie at an edge too: between two known values it would be far easier to fill.
class OpenEnds {
 public:
  /// For each hole, `rate` known cells are to be hidden.
  OpenEnds(const Job& job, const Outages& outages, double rate);

  [[nodiscard]] bool includes(const RowRange& gap) const;
  /// For each column, the rows that a trial keeps. Its known cells outside them are the copies.
  [[nodiscard]] std::vector<RowRange> draw_kept_rows(const Random& random) const;
  /// Warns if many holes lie in open ends that are longer than their copies can be.
  void warn_of_untried(const Table& table, Warnings& warnings) const;

 private:
  struct Extent {
    RowRange rows;  ///< From the first known value to the last.
    double density = 0;
  };
  struct End {
    std::int64_t column = 0;
    RowRange rows;
    bool is_outage = false;
  };

  [[nodiscard]] std::int64_t copy_length(const End& end, std::int64_t host, double cells) const;
  [[nodiscard]] std::int64_t longest_copy(const End& end) const;

  std::int64_t rows_;
  double rate_;
  std::int64_t holes_ = 0;
  double longest_ordinary_ = 0;
  double lone_cells_ = 0;  // To hide for the ends that are no outage.
  std::vector<Extent> extents_;
  std::vector<End> ends_;
};

}  // namespace gapless
