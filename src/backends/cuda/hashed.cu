#include "backends/cuda/hashed.cuh"

#include "backends/cuda/reduce.cuh"

namespace gapless::cuda {
namespace {

constexpr int whole_block = warp_size * warp_size;

/// A warp to each row and direction.
__global__ void project_rows(RowProjection projection) {
  await_turn();
  const int lane = threadIdx.x % warp_size;
  for (auto task = thread_in_grid() / warp_size; task < projection.rows * projection.directions;
       task += threads_in_grid() / warp_size) {
    const std::int64_t row = task / projection.directions;
    const int direction = static_cast<int>(task % projection.directions);
    double along = 0;
    double squares = 0;
    for (auto entry = projection.starts[row] + lane; entry < projection.starts[row + 1];
         entry += warp_size) {
      const RowProjection::Share share = projection.share(row, entry);
      along += share.along(direction);
      squares += share.squares;
    }
    along = across_warp(along);
    squares = across_warp(squares);
    if (lane == 0) projection.store(row, direction, along, squares);
  }
}

/// In a whole block no lane of the reduction is padded with zero, so values may be negative.
template <class Value>
__device__ Extent extent_of(std::int64_t rows, Value value) {
  Extent extent{INFINITY, -INFINITY};
  for (std::int64_t row = threadIdx.x; row < rows; row += whole_block) {
    extent = {min(extent.low, value(row)), max(extent.high, value(row))};
  }
  return {-across_block<Largest>(-extent.low), across_block<Largest>(extent.high)};
}

/// One block, in which each thread keeps to its own rows.
__global__ void __launch_bounds__(whole_block) hash_rows(RowHashing hashing) {
  await_turn();
  for (int hash = 0; hash < hashing.hashes; ++hash) {
    const Extent extent =
        extent_of(hashing.rows, [&](std::int64_t row) { return hashing.along(row, hash); });
    for (std::int64_t row = threadIdx.x; row < hashing.rows; row += whole_block) {
      hashing.add_slot(row, hash, extent);
    }
  }
  const Extent keys = extent_of(hashing.rows, [&](std::int64_t row) { return hashing.keys[row]; });
  for (std::int64_t row = threadIdx.x; row < hashing.rows; row += whole_block) {
    hashing.bucket_of_row[row] = hashing.bucket(row, keys);
    atomicAdd(hashing.loads + hashing.bucket_of_row[row], 1);  // Counts come out in any order.
  }
}

__global__ void merge_buckets(BucketMerge merge) {
  await_turn();
  merge();
}

/// A block to each slice of each tile.
template <int Lanes>
__global__ void measure_slices(Epoch epoch, double* slice_losses) {
  await_turn();
  const SampleTile tile = epoch.tiles[blockIdx.x / SampleTile::slices];
  if (epoch.rates[tile.part] == 0) return;
  const int slice = blockIdx.x % SampleTile::slices;
  const int end = tile.slice_start(slice + 1);
  const int lane = threadIdx.x % Lanes;
  double loss = 0;
  for (int first = tile.slice_start(slice); first < end; first += blockDim.x / Lanes) {
    const int index = first + threadIdx.x / Lanes;
    const TileSample sample = epoch.samples[tile.first_sample + min(index, end - 1)];
    const std::int32_t row = epoch.tile_lines[tile.first_line + sample.row];
    const std::int32_t column = epoch.tile_lines[tile.first_line + sample.column];
    float estimate = 0;
    float penalty = 0;
    for (int quad = lane; 4 * quad < epoch.lines.rank; quad += Lanes) {
      const float4 left = quad_at(epoch.line(row), quad);
      const float4 right = quad_at(epoch.line(column), quad);
      estimate += dot(left, right);
      penalty += epoch.lines.penalties[row] * dot(left, left) +
                 epoch.lines.penalties[column] * dot(right, right);
    }
    const float error = sample.value - across_lanes<Lanes>(estimate);
    if (index < end) loss += penalty + (lane == 0 ? error * error : 0);
  }
  loss = across_block<Sum>(loss);
  if (threadIdx.x == 0) slice_losses[blockIdx.x] = loss;
}

class GpuHashed final : public HashedKernels {
 public:
  explicit GpuHashed(Gpu& gpu) : gpu_(gpu) {}

  void project(const RowProjection& projection) override {
    gpu_.launch(project_rows, gpu_.striding(projection.rows * projection.directions * warp_size),
                projection);
  }

  void hash(const RowHashing& hashing) override {
    gpu_.launch(hash_rows, {1, whole_block}, hashing);
  }

  void merge(const BucketMerge& merge) override { gpu_.launch(merge_buckets, {1, 1}, merge); }

  void descend(const Epoch& epoch) override {
    if (epoch.batch == 1 && epoch.lines.width <= SampleTile::widest_staged) {
      descend_staged(gpu_, epoch);
    } else {
      descend_in_two_phases(gpu_, epoch);
    }
  }

  void measure(const Epoch& epoch, double* slice_losses) override {
    with_lanes(epoch.lines.width, [&]<int Lanes>(std::integral_constant<int, Lanes>) {
      gpu_.launch(measure_slices<Lanes>, {epoch.tile_count * SampleTile::slices, 256}, epoch,
                  slice_losses);
    });
  }

 private:
  Gpu& gpu_;
};

}  // namespace

std::unique_ptr<HashedKernels> make_hashed(Gpu& gpu) {
  return std::make_unique<GpuHashed>(gpu);
}

}  // namespace gapless::cuda
