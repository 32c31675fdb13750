// What the known cells around a hole say about how hard it is to fill.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "complete/job.hpp"
#include "survey/series.hpp"

namespace gapless {

/// A column's usual value, and its usual departure: from the sample before it where there is time,
/// and from that value elsewhere.
struct ColumnNoise {
  double centre = 0;
  double size = 0;
};

std::vector<ColumnNoise> column_noises(const Job& job, const KnownCells& known);

struct Surrounding {
  double row_count = 0;
  double row_unrest = 1;  ///< How far the row's cells lie from their centres, in noise sizes.
  // NaN without time.
  double distance = hole<>;  ///< In steps; a random walk's variance there is in proportion to it.
  double jump = hole<>;      ///< Between the two ends of the gap.
};

class Surroundings {
 public:
  /// `earlier` is as `TimeSeries` takes it.
  Surroundings(const Job& job, const KnownCells& known, std::span<const ColumnNoise> noises,
               std::span<const Sample> earlier = {});

  [[nodiscard]] std::vector<Surrounding> of_holes(std::span<const Cell> holes) const;
  /// Of a table in which nothing is hidden, from several threads.
  void for_all_holes(const std::function<void(const Cell&, const Surrounding&)>& visit) const;

 private:
  [[nodiscard]] Surrounding in_row(std::int64_t row) const;
  [[nodiscard]] Surrounding in_gap(std::int64_t row, const Gap& gap) const;

  const Job& job_;
  KnownCells known_;
  TimeSeries series_;
  std::vector<float> row_counts_;
  std::vector<float> row_unrests_;
};

}  // namespace gapless
