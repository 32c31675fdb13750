// Builds a random pattern row by row, on every core.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "core/arithmetic.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "gapless/matrix.hpp"

namespace gapless {

class Dice {
 public:
  Dice(std::uint64_t seed, std::uint64_t stream) : random_(seed, stream) {}

  double between(double low, double high) { return low + (high - low) * random_.uniform(drawn_++); }
  /// Evenly by the logarithm.
  double scale(double low, double high) { return low * std::pow(high / low, between(0, 1)); }
  int whole(int low, int high) { return static_cast<int>(between(low, high + 1.0)); }
  bool chance(double probability) { return between(0, 1) < probability; }
  /// Up or down, and right on average.
  std::int64_t rounded(double value) { return static_cast<std::int64_t>(value + between(0, 1)); }

 private:
  Random random_;
  std::uint64_t drawn_ = 0;
};

/// Columns may be added in any order, twice, and outside the matrix.
struct Row {
  std::int64_t index;
  const SparseMatrix& shape;
  Dice& dice;
  std::vector<std::int32_t>& found;

  void add(std::int64_t column) {
    if (column >= 0 && column < shape.columns) found.push_back(static_cast<std::int32_t>(column));
  }

  void add_run(std::int64_t first, std::int64_t count) {
    for (std::int64_t column = first; column < first + count; ++column) add(column);
  }

  /// Within `reach` columns of the line from corner to corner, wrapping round.
  void scatter(std::int64_t count, double reach) {
    const std::int64_t first = index * shape.columns / shape.rows;
    for (; count > 0; --count)
      add((first + static_cast<std::int64_t>(dice.between(0, reach))) % shape.columns);
  }
};

inline SparseMatrix build_pattern(Dice& dice, std::int64_t rows, std::int64_t columns,
                                  const std::function<void(Row&)>& fill) {
  SparseMatrix pattern{rows, columns, std::vector<std::int64_t>(rows + 1)};
  const int seed = dice.whole(0, 1 << 30);
  const int threads = thread_count({});
  const std::int64_t grain = ceil_div(rows, 256);
  std::vector<std::vector<std::int32_t>> parts(256);
  parallel_ranges(threads, rows, grain, [&](std::int64_t begin, std::int64_t end) {
    Dice own(seed, begin);
    std::vector<std::int32_t> part;
    for (std::int64_t index = begin; index < end; ++index) {
      const auto before = std::ssize(part);
      Row row{index, pattern, own, part};
      fill(row);
      std::sort(part.begin() + before, part.end());
      part.erase(std::unique(part.begin() + before, part.end()), part.end());
      pattern.row_starts[index + 1] = std::ssize(part) - before;
    }
    parts[begin / grain] = std::move(part);
  });
  std::partial_sum(pattern.row_starts.begin(), pattern.row_starts.end(),
                   pattern.row_starts.begin());
  pattern.column_indices.reserve(pattern.row_starts.back());
  for (const auto& part : parts)
    pattern.column_indices.insert(pattern.column_indices.end(), part.begin(), part.end());
  return pattern;
}

}  // namespace gapless
