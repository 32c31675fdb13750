#include "large/tile_fills.hpp"

#include <algorithm>
#include <utility>

#include "large/tile_fill.hpp"
#include "lowrank/record.hpp"
#include "table/reshape.hpp"

namespace gapless {
namespace {

std::int64_t result_bytes(const LargeJob& job) {
  return job.wanted ? 0 : job.cells.rows() * job.cells.columns() * layers_of(job) * 8;
}

}  // namespace

TileFills::TileFills(const LargeJob& job, TileGrid grid)
    : grid_(std::move(grid)),
      layers_(layers_of(job)),
      spool_(result_bytes(job)),
      starts_(grid_.size()) {}

void TileFills::add(std::int64_t tile, std::span<const std::byte> results) {
  spool_.write(size_, results);
  starts_[tile] = std::exchange(size_, size_ + std::ssize(results));
}

void TileFills::read(std::int64_t number, const Cell& places, std::span<double> numbers) const {
  const Tile tile = grid_.tile(number);
  const std::int64_t cell =
      (places.row - tile.kept.begin) * tile.columns.size() + places.column - tile.columns.begin;
  spool_.read(starts_[number] + cell * layers_ * sizeof(double), std::as_writable_bytes(numbers));
}

void TileFills::read_group(std::int64_t group, RowRange rows, ColumnRange columns,
                           std::span<DenseMatrix<double>> layers) const {
  // Lines rise within a group, so those that are asked for have neighbouring places.
  ColumnRange places = grid_.columns.group(group);
  while (places.size() > 0 && !columns.holds(grid_.columns.line(places.begin))) ++places.begin;
  while (places.size() > 0 && !columns.holds(grid_.columns.line(places.end - 1))) --places.end;
  std::vector<double> numbers(places.size() * layers_);
  for (std::int64_t row = rows.begin; row < rows.end && !numbers.empty(); ++row) {
    const Cell first{grid_.rows.place(row), places.begin};
    const RowRange tiles = grid_.tiles_at(first);
    for (std::int64_t number = tiles.begin; number < tiles.end; ++number) {
      read(number, first, numbers);
      const Tile tile = grid_.tile(number);
      for (std::int64_t at = 0; at < places.size(); ++at) {
        const std::int64_t column = grid_.columns.line(places.begin + at) - columns.begin;
        for (std::size_t layer = 0; layer < layers.size(); ++layer) {
          double& value = layers[layer](row - rows.begin, column);
          value = grid_.faded(tile, first.row, value, numbers[at * layers_ + layer]);
        }
      }
    }
  }
}

FilledBlock TileFills::block(const Matrix& known, RowRange rows, ColumnRange columns,
                             bool with_intervals) const {
  std::vector layers(with_intervals ? layers_ : 1, all_holes<double>(rows.size(), columns.size()));
  for (std::int64_t group = 0; group < grid_.columns.groups(); ++group) {
    read_group(group, rows, columns, layers);
  }
  const auto layer = [&](std::size_t number) {
    return with_fills(known, std::move(layers[number]));
  };
  FilledBlock filled{layer(0)};
  if (layers.size() > 1) filled.intervals = {layer(1), layer(2)};
  return filled;
}

double TileFills::at(const Cell& hole_cell) const {
  const Cell places{grid_.rows.place(hole_cell.row), grid_.columns.place(hole_cell.column)};
  const RowRange tiles = grid_.tiles_at(places);
  double value = hole<>;
  for (std::int64_t number = tiles.begin; number < tiles.end; ++number) {
    double own = 0;
    read(number, places, {&own, 1});
    value = grid_.faded(grid_.tile(number), places.row, value, own);
  }
  return value;
}

std::vector<Answer> TileFills::answers(std::span<const std::vector<std::int64_t>> wanted,
                                       std::span<const Cell> cells) const {
  std::vector<Answer> all(cells.size(), {hole<>});
  for (std::int64_t number = 0; number < grid_.size(); ++number) {
    std::vector<StoredAnswer> own(wanted[number].size());
    spool_.read(starts_[number], std::as_writable_bytes(std::span(own)));
    const Tile tile = grid_.tile(number);
    for (std::size_t at = 0; at < own.size(); ++at) {
      Answer& answer = all[wanted[number][at]];
      const std::int64_t row = cells[wanted[number][at]].row;
      require_sound_checkpoint(own[at].status >= 0 &&
                               own[at].status <= static_cast<int>(CellStatus::unfilled));
      const Answer stored{own[at].value, static_cast<CellStatus>(own[at].status), own[at].lower,
                          own[at].upper};
      if (answer.status == CellStatus::unfilled) answer.status = stored.status;
      for (const auto part : {&Answer::value, &Answer::lower, &Answer::upper}) {
        answer.*part = grid_.faded(tile, row, answer.*part, stored.*part);
      }
    }
  }
  return all;
}

}  // namespace gapless
