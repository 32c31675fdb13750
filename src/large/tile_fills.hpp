#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "large/tile_grid.hpp"
#include "shards/spool.hpp"

namespace gapless {

/// The results of all tiles in a temporary file, joined as they are read.
class TileFills final : public Fills {
 public:
  TileFills(const LargeJob& job, TileGrid grid);

  /// `results` as `FilledTile` has them.
  void add(std::int64_t tile, std::span<const std::byte> results);

  [[nodiscard]] FilledBlock block(const Matrix& known, RowRange rows, ColumnRange columns,
                                  bool with_intervals) const override;
  [[nodiscard]] double at(const Cell& hole_cell) const override;
  /// `wanted` lists the cells of each tile.
  [[nodiscard]] std::vector<Answer> answers(std::span<const std::vector<std::int64_t>> wanted,
                                            std::span<const Cell> cells) const;

 private:
  /// Each layer is a block.
  void read_group(std::int64_t group, RowRange rows, ColumnRange columns,
                  std::span<DenseMatrix<double>> layers) const;
  void read(std::int64_t number, const Cell& places, std::span<double> numbers) const;

  TileGrid grid_;
  int layers_;
  Spool spool_;
  std::int64_t size_ = 0;
  std::vector<std::int64_t> starts_;
};

}  // namespace gapless
