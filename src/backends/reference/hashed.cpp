#include "backends/reference/hashed.hpp"

#include <array>

#include "backends/reference/reference.hpp"

namespace gapless {
namespace {

template <class Value>
Extent extent_of(std::int64_t rows, Value value) {
  Extent extent{value(0), value(0)};
  for (std::int64_t row = 1; row < rows; ++row) {
    extent = {std::min(extent.low, value(row)), std::max(extent.high, value(row))};
  }
  return extent;
}

void step_line(const Epoch& epoch, float rate, const MiniBatch& batch, float* moved) {
  const int width = epoch.lines.width;
  const float* own = epoch.line(batch.line);
  for (int place = 0; place < width; ++place) {
    moved[place] = epoch.kept(batch.line, rate) * own[place];
  }
  for (int member = 0; member < epoch.batch; ++member) {
    const CrossingLine cell = batch[member];
    const float* other = epoch.line(cell.line);
    const double error = cell.value - dot(own, other, width);
    for (int place = 0; place < width; ++place) moved[place] += rate * error * other[place];
  }
}

/// Each sample bears its share of the penalty on its two lines.
double sample_loss(const Epoch& epoch, const SampleTile& tile, int index) {
  const int width = epoch.lines.width;
  const TileSample sample = epoch.samples[tile.first_sample + index];
  const std::int32_t row = epoch.tile_lines[tile.first_line + sample.row];
  const std::int32_t column = epoch.tile_lines[tile.first_line + sample.column];
  const double error = sample.value - dot(epoch.line(row), epoch.line(column), width);
  double loss = error * error;
  for (const std::int32_t line : {row, column}) {
    loss += epoch.lines.penalties[line] * dot(epoch.line(line), epoch.line(line), width);
  }
  return loss;
}

}  // namespace

void ReferenceHashed::project_row(const RowProjection& projection, std::int64_t row) {
  std::array<double, RowProjection::most_directions> along{};
  double squares = 0;
  for (auto entry = projection.starts[row]; entry < projection.starts[row + 1]; ++entry) {
    const RowProjection::Share share = projection.share(row, entry);
    squares += share.squares;
#pragma omp simd
    for (int direction = 0; direction < projection.directions; ++direction) {
      along[direction] += share.along(direction);
    }
  }
  for (int direction = 0; direction < projection.directions; ++direction) {
    projection.store(row, direction, along[direction], squares);
  }
}

void ReferenceHashed::project(const RowProjection& projection) {
  for (std::int64_t row = 0; row < projection.rows; ++row) project_row(projection, row);
}

void ReferenceHashed::hash(const RowHashing& hashing) {
  for (int hash = 0; hash < hashing.hashes; ++hash) {
    const Extent extent =
        extent_of(hashing.rows, [&](std::int64_t row) { return hashing.along(row, hash); });
    for (std::int64_t row = 0; row < hashing.rows; ++row) hashing.add_slot(row, hash, extent);
  }
  const Extent keys = extent_of(hashing.rows, [&](std::int64_t row) { return hashing.keys[row]; });
  for (std::int64_t row = 0; row < hashing.rows; ++row) {
    hashing.bucket_of_row[row] = hashing.bucket(row, keys);
    ++hashing.loads[hashing.bucket_of_row[row]];
  }
}

void ReferenceHashed::descend(const Epoch& epoch) {
  std::vector<float> room(2 * epoch.widest_round * epoch.lines.width);
  for (int part = 0; part < epoch.parts; ++part) {
    if (epoch.rates[part] == 0) continue;
    descend_in_two_phases(epoch, part, room.data(), [&](std::span<const MiniBatch> batches) {
      for (std::size_t index = 0; index < batches.size(); ++index) {
        step_line(epoch, epoch.rates[part], batches[index], &room[index * epoch.lines.width]);
      }
    });
  }
}

void ReferenceHashed::measure(const Epoch& epoch, double* slice_losses) {
  for (std::int64_t index = 0; index < epoch.tile_count * SampleTile::slices; ++index) {
    const SampleTile& tile = epoch.tiles[index / SampleTile::slices];
    if (epoch.rates[tile.part] == 0) continue;
    const int slice = static_cast<int>(index % SampleTile::slices);
    slice_losses[index] = 0;
    for (int sample = tile.slice_start(slice); sample < tile.slice_start(slice + 1); ++sample) {
      slice_losses[index] += sample_loss(epoch, tile, sample);
    }
  }
}

}  // namespace gapless
