#pragma once

#include <cstdint>
#include <vector>

#include "complete/job.hpp"
#include "complete/open_ends.hpp"
#include "complete/outages.hpp"
#include "core/random.hpp"

namespace gapless {

/// Copies real gaps to random places, at a rate that gives the wanted number of cells. Outages are
/// copied across their series: a method that leans on the other series must be tried without them.
class GapHider {
 public:
  /// The table has a time axis. Each draw hides about `target` cells.
  GapHider(const Job& job, double target);

  [[nodiscard]] std::vector<Cell> draw(const Random& random) const;
  [[nodiscard]] const OpenEnds& open_ends() const { return open_ends_; }

 private:
  [[nodiscard]] std::vector<Cell> copy_outages(const Random& random) const;
  /// The hidden rows of each column.
  [[nodiscard]] std::vector<std::vector<std::int64_t>> copy_other_gaps(const Random& random) const;
  [[nodiscard]] bool is_copied_inside(const Gap& gap) const;

  const Job& job_;
  KnownCells known_;
  TimeSeries series_;
  double rate_;
  Outages outages_;
  OpenEnds open_ends_;
};

}  // namespace gapless
