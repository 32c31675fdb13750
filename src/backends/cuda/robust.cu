#include "backends/cuda/robust.cuh"

#include "backends/cuda/reduce.cuh"
#include "backends/cuda/robust_crew.cuh"

namespace gapless::cuda {
namespace {

constexpr int slab_rows = Columns<float>::slab_rows;
constexpr int staged_rows = 64;
constexpr int staged_stride = staged_rows + 1;  // So that columns fall into different banks.
constexpr int staging_threads = 256;

template <class T>
__device__ void stage(const Columns<const T>& columns, std::int64_t first, double* staged) {
  __syncthreads();
  const int row = threadIdx.x % staged_rows;
#pragma unroll 4
  for (int column = threadIdx.x / staged_rows; column < columns.count;
       column += staging_threads / staged_rows) {
    staged[column * staged_stride + row] =
        first + row < columns.length ? columns(first + row, column) : 0;
  }
  __syncthreads();
}

template <class T>
__global__ void gram_parts(Columns<const T> columns, double* parts) {
  extern __shared__ double staged[];
  await_turn();
  const int pairs = columns.count * columns.count;
  for (std::int64_t strip = blockIdx.x; strip * staged_rows < columns.length; strip += gridDim.x) {
    stage(columns, strip * staged_rows, staged);
    for (int pair = threadIdx.x; pair < pairs; pair += staging_threads) {
      const double* left = staged + pair / columns.count * staged_stride;
      const double* right = staged + pair % columns.count * staged_stride;
      double& part = parts[blockIdx.x * pairs + pair];
      const double before = strip == blockIdx.x ? 0 : part;
      double sum = 0;
#pragma unroll 8
      for (int row = 0; row < staged_rows; ++row) sum += left[row] * right[row];
      part = before + sum;
    }
  }
}

/// A block for each pair.
__global__ void add_parts(const double* parts, int count, double* products) {
  await_turn();
  double sum = 0;
  for (int part = threadIdx.x; part < count; part += blockDim.x) {
    sum += parts[part * gridDim.x + blockIdx.x];
  }
  sum = across_block<Sum>(sum);
  if (threadIdx.x == 0) products[blockIdx.x] = sum;
}

template <class T>
__global__ void combine_columns(Columns<const T> from, const double* weights, Columns<T> to) {
  extern __shared__ double staged[];
  await_turn();
  const int row = threadIdx.x % staged_rows;
  for (std::int64_t strip = blockIdx.x; strip * staged_rows < from.length; strip += gridDim.x) {
    stage(from, strip * staged_rows, staged);
    if (strip * staged_rows + row >= from.length) continue;
    for (int column = threadIdx.x / staged_rows; column < to.count;
         column += staging_threads / staged_rows) {
      double sum = 0;
      for (int source = 0; source < from.count; ++source) {
        sum += staged[source * staged_stride + row] * __ldg(weights + source * to.count + column);
      }
      to(strip * staged_rows + row, column) = static_cast<T>(sum);
    }
  }
}

struct Teams {
  int blocks;  ///< Of each team.
  int most_held_slabs;
  Note* notes;
};

template <class T>
struct CrewMemory {
  robust::AdmmMemory<T> admm;
  TeamMember::WarpTotals warp_totals;
};

/// All iterations of all vectors. Each team takes its vectors in turn.
template <class T>
__global__ __launch_bounds__(crew_threads, 1) void separate_batch(RobustBatch<T> batch,
                                                                  Teams teams) {
  __shared__ CrewMemory<T> memory;
  extern __shared__ uint4 shared_words[];
  await_turn();
  const int team = blockIdx.x / teams.blocks;
  const int member = blockIdx.x % teams.blocks;
  const Columns<const T>& basis = batch.basis;
  const std::int64_t first_slab = basis.slabs() * member / teams.blocks;
  const std::int64_t end_slab = basis.slabs() * (member + 1) / teams.blocks;
  auto* table = reinterpret_cast<double*>(shared_words);
  T* held = reinterpret_cast<T*>(table + robust::Slopes<T>::table_size(basis.count));
  const BlockRows<T> rows{
      .first = first_slab * slab_rows,
      .count =
          static_cast<int>(std::min(end_slab * slab_rows, basis.length) - first_slab * slab_rows),
      .basis = basis.data + first_slab * basis.slab_stride,
      .held = held,
      .held_slabs =
          static_cast<int>(std::min<std::int64_t>(end_slab - first_slab, teams.most_held_slabs)),
      .rank = basis.count};
  const int cells = basis.count > 0 ? rows.held_slabs * basis.slab_stride + basis_margin : 0;
  const int words = cells * sizeof(T) / sizeof(uint4);
#pragma unroll 8
  for (int word = threadIdx.x; word < words; word += crew_threads) {
    reinterpret_cast<uint4*>(held)[word] = __ldg(reinterpret_cast<const uint4*>(rows.basis) + word);
  }

  BlockCrew<T> crew(
      rows, {teams.blocks, member, teams.notes + team * 2 * teams.blocks * robust::most_totals},
      memory.warp_totals);
  for (std::int64_t index = team; index < batch.count; index += gridDim.x / teams.blocks) {
    crew.turn_to(batch.values + index * basis.length, batch.clean + index * basis.length);
    const Optimality found =
        robust::Admm<T, BlockCrew<T>>(crew, memory.admm, table, basis.count).run(batch, index);
    if (member == 0 && threadIdx.x == 0) batch.results[index] = found;
  }
}

template <class T>
class CudaRobust final : public RobustKernelsFor<T> {
 public:
  explicit CudaRobust(Gpu& gpu) : gpu_(gpu) {}

  std::vector<double> gram(const Columns<const T>& columns) override {
    const Grid grid = staging_grid(columns);
    const int pairs = columns.count * columns.count;
    const Buffer<double> products(gpu_, pairs);
    auto* parts = gpu_.scratch<double>(grid.blocks * pairs);
    gpu_.launch(gram_parts<T>, grid, columns, parts);
    gpu_.launch(add_parts, {pairs, 256}, parts, static_cast<int>(grid.blocks), products.data());
    return products.download();
  }

  void combine(const Columns<const T>& from, std::span<const double> weights,
               const Columns<T>& to) override {
    if (to.count == 0) return;
    const Buffer<double> on_device(gpu_, weights);
    gpu_.launch(combine_columns<T>, staging_grid(from), from, on_device.data(), to);
  }

  void separate(const RobustBatch<T>& batch, const std::function<void()>& poll) override {
    poll();
    const int blocks = team_blocks(batch);
    const std::int64_t count = std::min<std::int64_t>(batch.count, gpu_.multiprocessors() / blocks);
    if (count == 0) return;
    const std::int64_t other_bytes =
        robust::Slopes<T>::table_size(batch.basis.count) * sizeof(double) +
        basis_margin * sizeof(T);
    const std::int64_t slab_bytes = std::max<std::int64_t>(batch.basis.slab_stride * sizeof(T), 1);
    const std::int64_t room = gpu_.most_shared_bytes() - sizeof(CrewMemory<T>);
    const std::int64_t held_slabs =
        std::min(ceil_div(batch.basis.slabs(), blocks), (room - other_bytes) / slab_bytes);
    const std::int64_t notes = count * blocks * 2 * robust::most_totals;
    const Teams teams{blocks, static_cast<int>(held_slabs), gpu_.scratch<Note>(notes)};
    if (blocks > 1) gpu_.zero(teams.notes, notes * sizeof(Note));

    // The blocks of a team wait for each other, so all must run at once.
    cudaLaunchAttribute together{.id = cudaLaunchAttributeCooperative};
    together.val.cooperative = blocks > 1;
    const cudaLaunchConfig_t config{dim3(count * blocks),
                                    dim3(crew_threads),
                                    static_cast<std::size_t>(other_bytes + held_slabs * slab_bytes),
                                    gpu_.stream(),
                                    &together,
                                    1};
    check(cudaFuncSetAttribute(separate_batch<T>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(room)));
    check(cudaLaunchKernelEx(&config, separate_batch<T>, batch, teams));
  }

 private:
  [[nodiscard]] Grid staging_grid(const Columns<const T>& columns) const {
    const int blocks_each = columns.count <= 32 ? 8 : 2;
    return {std::min<std::int64_t>(ceil_div(columns.length, staged_rows),
                                   blocks_each * gpu_.multiprocessors()),
            staging_threads, columns.count * staged_stride * sizeof(double)};
  }

  /// A vector is shared out over the multiprocessors that would idle, and over enough of them to
  /// hold most of the basis.
  [[nodiscard]] int team_blocks(const RobustBatch<T>& batch) const {
    const std::int64_t bytes = batch.basis.length * std::max(batch.basis.count, 8) * sizeof(T);
    const auto holding = std::max<std::int64_t>(bytes / (gpu_.most_shared_bytes() * 3 / 4), 1);
    const auto teams =
        std::max<std::int64_t>(std::min(batch.count, gpu_.multiprocessors() / holding), 1);
    const std::int64_t turns =
        ceil_div(batch.basis.length, BlockCrew<T>::rows_at_once(batch.basis.count));
    return static_cast<int>(std::min(gpu_.multiprocessors() / teams, turns));
  }

  Gpu& gpu_;
};

}  // namespace

std::shared_ptr<RobustKernels> make_robust(Gpu& gpu) {
  return std::make_shared<RobustKernels>(std::make_unique<CudaRobust<float>>(gpu),
                                         std::make_unique<CudaRobust<double>>(gpu));
}

}  // namespace gapless::cuda
