// One pass of stochastic descent over the known cells of all parts. hashed/schedule.cpp lays them
// out in tiles and rounds, and says why.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>

#include "core/random.hpp"
#include "kernels/samples.hpp"

namespace gapless {

/// The cells of some rows and columns of one part, in rounds. No two samples of a round share a
/// row or a column.
struct SampleTile {
  /// The lines of a tile fit in this many floats of shared memory, unless they are wider than a
  /// warp can take in one go.
  static constexpr int floats = 16384;
  static constexpr int widest_staged = 128;
  /// The loss is summed in this many slices of a tile, side by side.
  static constexpr int slices = 8;

  static constexpr int most_lines(int width) {
    return floats / static_cast<int>(std::bit_ceil<unsigned>(std::min(width, +widest_staged)));
  }
  /// With four places to a thread, a round so fits a block of 1024.
  static constexpr int most_rows(int width) { return most_lines(width) / 4; }

  std::int64_t first_sample, first_line, first_round;
  std::int32_t samples, lines;
  std::int32_t rounds;  ///< Fewer than `lines`.
  std::int32_t part;

  [[nodiscard]] constexpr int slice_start(int slice) const { return samples * slice / slices; }
};

/// The cells whose errors move one line in one step: the sample's own, then draws with replacement
/// from all of the line's.
struct MiniBatch {
  std::int32_t line;
  CrossingLine own;
  const CrossingLine* pool;
  std::uint64_t pool_size;
  Random random;
  std::uint64_t first_draw;

  [[nodiscard]] constexpr CrossingLine operator[](int member) const {
    return member == 0 ? own : pool[(random.bits(first_draw + member) >> 32) * pool_size >> 32];
  }
};

struct Epoch {
  int parts;
  const std::int64_t* part_tiles;  ///< `parts + 1` offsets into `tiles`.
  std::int64_t tile_count;
  const SampleTile* tiles;
  const TileSample* samples;
  const std::int32_t* tile_lines;
  const std::int32_t* round_starts;  ///< `rounds + 1` for each tile, from its first sample.
  int widest_round;

  int batch;
  const std::int64_t* crossing_starts;  ///< For a batch above 1: the cells of each line.
  const CrossingLine* crossings;

  PartLines lines;
  const float* rates;  ///< For each part; one with a rate of 0 sits this epoch out.
  Random draws;        ///< New in each epoch.

  [[nodiscard]] constexpr float* line(std::int64_t number) const {
    return lines.values + number * lines.width;
  }

  /// The share of a line that the ridge leaves of it in one step.
  [[nodiscard]] constexpr float kept(std::int32_t number, float rate) const {
    return 1 - rate * static_cast<float>(batch) * lines.penalties[number];
  }

  [[nodiscard]] constexpr std::span<const SampleTile> tiles_of(int part) const {
    return {tiles + part_tiles[part], tiles + part_tiles[part + 1]};
  }

  /// Each sample has two ends: end 2 s moves the row of the tile's sample s, and the next one its
  /// column.
  [[nodiscard]] constexpr MiniBatch batch_at(const SampleTile& tile, int end) const {
    const TileSample sample = samples[tile.first_sample + end / 2];
    const std::int32_t* numbers = tile_lines + tile.first_line;
    const std::int32_t moved = numbers[end % 2 == 0 ? sample.row : sample.column];
    const CrossingLine own{numbers[end % 2 == 0 ? sample.column : sample.row], sample.value};
    if (batch == 1) return {moved, own, nullptr, 0, draws, 0};
    return {moved,
            own,
            crossings + crossing_starts[moved],
            static_cast<std::uint64_t>(crossing_starts[moved + 1] - crossing_starts[moved]),
            draws,
            static_cast<std::uint64_t>(2 * tile.first_sample + end) * batch};
  }
};

}  // namespace gapless
