// The steps of hashing rows into buckets and of merging those, written once for all back ends.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace gapless {

/// Projects each row, with its holes filled and scaled to length 1, on some directions.
///
/// The filled row is never formed. It differs from a base row by a function that is constant
/// between known cells, so each known cell adds two jumps, and a jump at a column is projected by
/// the sum of the direction from that column on.
struct RowProjection {
  static constexpr int most_directions = 16;

  std::int64_t rows;
  std::int32_t columns;
  const std::int64_t* starts;  ///< The known cells, as compressed rows.
  const std::int32_t* indices;
  const float* values;
  /// The base row. If null it is zero, and a gap takes the mean of the cells on its two sides.
  const float* column_means;
  int directions;
  const double* tails;  ///< `columns + 1` by `directions`: the sums from each column on.
  const double* base;   ///< The base row along each direction, and then its squared length.
  float* projected;     ///< A row's results start `stride` after those of the row before.
  int stride;

  /// What one known cell adds to its row.
  struct Share {
    const double* tail_before;
    const double* tail_after;
    double jump_before, jump_after;
    double squares;

    [[nodiscard]] constexpr double along(int direction) const {
      return jump_before * tail_before[direction] + jump_after * tail_after[direction];
    }
  };

  [[nodiscard]] constexpr Share share(std::int64_t row, std::int64_t entry) const {
    const std::int64_t column = indices[entry];
    const double value = values[entry];
    const double* here = tails + column * directions;
    const double* after = here + directions;
    if (column_means != nullptr) {
      const double mean = column_means[column];
      return {here, after, value - mean, mean - value, value * value - mean * mean};
    }
    const bool is_first = entry == starts[row];
    const bool is_last = entry + 1 == starts[row + 1];
    const double gap_before = is_first ? 0 : (values[entry - 1] + value) / 2;
    const double gap_after = is_last ? value : (value + values[entry + 1]) / 2;
    const auto own_cells = static_cast<double>(is_first ? column + 1 : 1);
    const auto gap_cells =
        static_cast<double>((is_last ? columns : indices[entry + 1]) - column - 1);
    return {is_first ? tails : here, after, value - gap_before, gap_after - value,
            own_cells * value * value + gap_cells * gap_after * gap_after};
  }

  /// Takes the sums of the row's shares.
  constexpr void store(std::int64_t row, int direction, double along, double squares) const {
    squares += base[directions];
    projected[row * stride + direction] =
        squares > 0 ? static_cast<float>((along + base[direction]) / std::sqrt(squares)) : 0;
  }
};

struct Extent {
  double low, high;
};

/// Each hash function cuts the extent of its projection into `table_size` slots. A row's key is
/// the weighted sum of its slots, and the extent of the keys is cut into as many buckets.
struct RowHashing {
  std::int64_t rows;
  int hashes;
  int table_size;
  const float* projected;  ///< `rows` by `hashes`.
  const std::int32_t* weights;
  double* keys;  ///< Room for one a row. They are whole numbers.
  std::int32_t* bucket_of_row;
  std::int32_t* loads;  ///< The rows in each bucket, from zero.

  [[nodiscard]] constexpr double along(std::int64_t row, int hash) const {
    return projected[row * hashes + hash];
  }

  constexpr void add_slot(std::int64_t row, int hash, Extent extent) const {
    const double width = (extent.high - extent.low) / table_size;
    const int slot = width > 0 ? static_cast<int>((along(row, hash) - extent.low) / width) : 0;
    keys[row] = (hash == 0 ? 0 : keys[row]) + 1.0 * weights[hash] * std::min(slot, table_size - 1);
  }

  [[nodiscard]] constexpr std::int32_t bucket(std::int64_t row, Extent of_keys) const {
    return static_cast<std::int32_t>((keys[row] - of_keys.low) * table_size /
                                     (of_keys.high - of_keys.low + 1));
  }
};

/// While more than `parts` buckets hold rows, joins the lightest to the lighter of its two
/// neighbours. Ties go to the lower number. A tournament keeps the lightest at hand.
struct BucketMerge {
  static constexpr int room_per_bucket = 4;

  int buckets;
  int parts;
  std::int32_t* loads;  ///< Overwritten.
  std::int32_t* room;
  std::int32_t* part_of_bucket;

  constexpr void operator()() const {
    for (int left = link_neighbours(); left > parts; --left) {
      const int lightest = winner(1);
      const int partner = lighter(before(lightest), after(lightest));
      join(std::min(lightest, partner), std::max(lightest, partner));
    }
    int part = -1;
    for (int bucket = 0; bucket < buckets; ++bucket) {
      if (loads[bucket] > 0) ++part;
      part_of_bucket[bucket] = part;
    }
  }

 private:
  static constexpr int none = -1;

  [[nodiscard]] constexpr std::int32_t& before(int bucket) const { return room[bucket]; }
  [[nodiscard]] constexpr std::int32_t& after(int bucket) const { return room[buckets + bucket]; }
  /// Match 1 is the final, and bucket b enters as match `buckets + b`.
  [[nodiscard]] constexpr std::int32_t& winner(int match) const {
    return room[2 * buckets + match];
  }

  [[nodiscard]] constexpr int lighter(int one, int other) const {
    if (one == none || other == none) return std::max(one, other);
    if (loads[one] == loads[other]) return std::min(one, other);
    return loads[one] < loads[other] ? one : other;
  }

  constexpr void replay(int bucket) const {
    winner(buckets + bucket) = loads[bucket] > 0 ? bucket : none;
    for (int match = (buckets + bucket) / 2; match > 0; match /= 2) {
      winner(match) = lighter(winner(2 * match), winner(2 * match + 1));
    }
  }

  /// Returns the number of buckets that hold rows.
  [[nodiscard]] constexpr int link_neighbours() const {
    for (int index = 0; index < room_per_bucket * buckets; ++index) room[index] = none;
    int count = 0;
    for (int bucket = 0, last = none; bucket < buckets; ++bucket) {
      if (loads[bucket] == 0) continue;
      before(bucket) = last;
      if (last != none) after(last) = bucket;
      last = bucket;
      replay(bucket);
      ++count;
    }
    return count;
  }

  constexpr void join(int lower, int upper) const {
    loads[lower] += loads[upper];
    loads[upper] = 0;
    after(lower) = after(upper);
    if (after(lower) != none) before(after(lower)) = lower;
    replay(upper);
    replay(lower);
  }
};

}  // namespace gapless
