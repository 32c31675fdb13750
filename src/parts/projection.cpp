#include "parts/projection.hpp"

#include <algorithm>

#include "core/progress.hpp"
#include "kernels/hashed.hpp"
#include "kernels/mirror.hpp"

namespace gapless {
namespace {

/// Some of the directions, as `RowProjection` takes them.
struct Directions {
  Directions(std::int32_t columns, std::span<const float> means, int first, int count,
             const DirectionAt& direction_at)
      : tails((columns + std::size_t{1}) * count), base(count + 1) {
    for (std::int32_t column = columns - 1; column >= 0; --column) {
      const double mean = means.empty() ? 0 : means[column];
      double* tail = tails.data() + std::int64_t{column} * count;
      for (int direction = 0; direction < count; ++direction) {
        const double component = direction_at(first + direction, column);
        tail[direction] = tail[count + direction] + component;
        base[direction] += mean * component;
      }
      base[count] += mean * mean;
    }
  }

  std::vector<double> tails;
  std::vector<double> base;
};

}  // namespace

Buffer<float> project_rows(const Context& context, Device& device, const UnitCells& cells,
                           bool has_time, int directions, const DirectionAt& direction_at) {
  const std::vector<float> means = has_time ? std::vector<float>() : cells.column_means();
  const Mirror starts(device, cells.starts());
  const Mirror indices(device, cells.indices());
  const Mirror values(device, cells.values());
  const Mirror<float> column_means(device, means);
  Buffer<float> projected(device, cells.rows() * directions);
  for (int first = 0; first < directions; first += RowProjection::most_directions) {
    check_stop(context);
    const int count = std::min(directions - first, RowProjection::most_directions);
    const Directions some(cells.columns(), means, first, count, direction_at);
    const Mirror<double> tails(device, some.tails);
    const Mirror<double> base(device, some.base);
    device.hashed().project({.rows = cells.rows(),
                             .columns = cells.columns(),
                             .starts = starts.data(),
                             .indices = indices.data(),
                             .values = values.data(),
                             .column_means = has_time ? nullptr : column_means.data(),
                             .directions = count,
                             .tails = tails.data(),
                             .base = base.data(),
                             .projected = projected.data() + first,
                             .stride = directions});
  }
  return projected;
}

}  // namespace gapless
