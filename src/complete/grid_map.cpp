#include "complete/grid_map.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "table/reshape.hpp"

namespace gapless {
namespace {

// Sums of squares of anything between these stay well within float32.
constexpr double smallest_size = 0x1p-30;
constexpr double largest_size = 0x1p40;
// A series that lies this many of its ranges from 0 would lose a third of its digits.
constexpr double far_from_zero = 256;

SeriesUnit unit_of(const Moments& values) {
  SeriesUnit unit;
  if (values.count() == 0) return unit;
  const double range = values.max() - values.min();
  // What is left stays clear of 0, so that later values may be lower and still positive.
  if (std::abs(values.min()) > far_from_zero * range) unit.offset = values.min() - 2 * range;
  const double size = std::max(values.max() - unit.offset, unit.offset - values.min());
  if (std::isnormal(size) && (size < smallest_size || size > largest_size)) {
    unit.scale = std::ldexp(1.0, std::ilogb(size) - std::ilogb(size < 1 ? 1 : largest_size));
  }
  return unit;
}

}  // namespace

std::vector<SeriesUnit> units_of(const Profile& profile) {
  std::vector<SeriesUnit> units(profile.columns.size());
  std::ranges::transform(profile.columns, units.begin(), unit_of);
  return units;
}

const DenseMatrix<float>& GridMap::grid_of(const Job& job, DenseMatrix<float>& storage) const {
  const auto* values = std::get_if<DenseMatrix<float>>(&job.table.values);
  if (values != nullptr && is_identity()) return *values;
  return storage = make_grid(job);
}

bool GridMap::is_identity() const {
  if (rows.steps() != std::ssize(rows.step_of_row) || series_of_column.size() != units.size()) {
    return false;
  }
  for (std::int64_t column = 0; column < std::ssize(units); ++column) {
    const SeriesUnit& unit = units[column];
    if (series_of_column[column] != column || unit.offset != 0 || unit.scale != 1) return false;
  }
  return true;
}

DenseMatrix<float> GridMap::make_grid(const Job& job) const {
  // Only new steps, which the units were not made for, can be larger.
  constexpr double largest = 0x1p60;
  const KnownCells known(job.table);
  DenseMatrix<float> grid = all_holes<float>(rows.steps(), std::ssize(units));
  const auto copy_rows = [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; ++row) {
      known.for_row(row, [&](std::int64_t column, double value) {
        const Cell place = on_grid({row, column});
        if (place.column == Cell::unseen) return;
        const SeriesUnit& unit = units[place.column];
        grid(place.row, place.column) =
            static_cast<float>(std::clamp((value - unit.offset) / unit.scale, -largest, largest));
      });
    }
  };
  parallel_ranges(thread_count(job.context), known.rows(), known.rows_per_task(), copy_rows);
  return grid;
}

}  // namespace gapless
