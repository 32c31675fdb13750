// Paper 004's algorithm, with as many of its atomics as possible moved into shared memory.
//
// If the rows are few, each block has totals for them all. If they are many, a block drops each
// term into a bin for its tile of rows, and a second kernel folds the bins tile by tile. Bins have
// a fixed size: what overflows goes straight to its row, by the atomics that would else stand idle.
#include <cstdlib>

#include "backends/cuda/mapping_atomics.cuh"

namespace gapless::cuda {
namespace {

constexpr int threads = 1024;
constexpr int quad = 4;
constexpr int quads_per_thread = 2;
constexpr int chunk_size = threads * quads_per_thread * quad;
/// Rows go to tiles in stripes, which evens the load and lets a warp flush one stretch of them.
constexpr int stripe_bits = 5;
constexpr int most_tile_bits = 8;

/// What a block sums in. It sees few enough terms for float32.
template <class T>
using Local = std::conditional_t<std::is_integral_v<T>, Int128, T>;
using Places = Several<std::uint16_t, quad>;

template <class T>
struct RacyJob {
  using Terms = Several<Local<T>, quad>;

  RuleList rules;
  Fold fold;
  Batch batch;
  std::int64_t vector;
  Total<T>* totals;
  std::uint8_t* ruled;
  MappingFaults* faults;
  std::int64_t begin;  ///< The first rule of this launch.
  int chunks;
  int own_rows;  ///< The rows of a block, or of a tile if there are bins. 0 if there are neither.
  int tile_bits;
  int bin_quads;     ///< 0 if there are no bins.
  Terms* bin_terms;  ///< By tile, then by chunk.
  Places* bin_places;
};

template <class T>
struct Fetched {
  Several<std::int32_t, quad> rows;
  Several<T, quad> values;
};

template <class T>
__device__ Fetched<T> fetch(const RacyJob<T>& job, std::int64_t first) {
  const RuleList& rules = job.rules;
  Fetched<T> fetched{load_several<quad>(rules.to, first, rules.count, no_target)};
  if (rules.terms.from == nullptr) {
    const T* values = static_cast<const T*>(job.batch.values) + job.vector * job.batch.sources;
    fetched.values = load_several<quad>(values, first, rules.count, T{});
  } else {
    const auto sources = load_several<quad>(rules.terms.from, first, rules.count, 0);
    for (int part = 0; part < quad; ++part) {
      fetched.values.at[part] = job.batch.template read<T>(job.vector, sources.at[part]);
    }
  }
  return fetched;
}

template <class Sum>
__global__ void reset_rows(Fold fold, Sum* totals, std::uint8_t* ruled, std::int64_t count) {
  await_turn();
  for (auto at = thread_in_grid(); at < count; at += threads_in_grid()) {
    totals[at] = atomic_identity<Sum>(fold);
    ruled[at] = 0;
  }
}

template <class T>
struct alignas(16) BlockRoom {
  BusyRows<Local<T>> busy;
  unsigned filled[1 << most_tile_bits];
};

template <class T>
__global__ void __launch_bounds__(threads, 1)
    scatter_chunks(const __grid_constant__ RacyJob<T> job) {
  extern __shared__ uint4 shared[];
  await_turn();
  const Fold fold = job.fold;
  const int tiles = 1 << job.tile_bits;
  const unsigned bin_size = job.bin_quads * quad;
  auto& room = *reinterpret_cast<BlockRoom<T>*>(shared);
  auto* own = reinterpret_cast<Local<T>*>(&room + 1);  // Totals, or the terms in the bins.
  auto* places = reinterpret_cast<std::uint16_t*>(own + tiles * bin_size);
  const auto first_of = [&](int chunk, int index) {
    return job.begin + std::int64_t{chunk} * chunk_size + (index * threads + threadIdx.x) * quad;
  };
  Fetched<T> next[quads_per_thread];
  for (int index = 0; index < quads_per_thread; ++index)
    next[index] = fetch(job, first_of(blockIdx.x, index));
  for (int at = threadIdx.x; at < tiles * bin_size; at += threads) places[at] = tiling::unused;
  if (threadIdx.x < tiles) room.filled[threadIdx.x] = 0;
  const int own_totals = bin_size > 0 ? 0 : job.own_rows;
  for (int row = threadIdx.x; row < own_totals; row += threads)
    own[row] = atomic_identity<Local<T>>(fold);
  const bool has_busy_rows = room.busy.template find<threads>(job.rules, fold);

  const auto add = [&](std::int64_t rule, std::int32_t row, T value) {
    if (static_cast<unsigned>(row) >= static_cast<unsigned>(job.rules.rows)) {
      if (row != no_target) job.faults->has_stray_target = 1;
      return;
    }
    if (folds::is_hole(value)) {
      if (job.ruled[row] == 0) job.ruled[row] = 1;
      return;
    }
    const double* weights = job.rules.terms.weights;
    const auto term = weights
                          ? static_cast<Local<T>>(folds::term<Total<T>>(fold, value, weights[rule]))
                          : folds::term<Local<T>>(fold, value);
    if (has_busy_rows && room.busy.add(fold, row, term)) return;
    if (own_totals > 0) return fold_atomically(fold, own + row, term);
    if (bin_size > 0) {
      const int tile = row >> stripe_bits & (tiles - 1);
      if (const unsigned rank = atomicAdd(room.filled + tile, 1); rank < bin_size) {
        own[tile * bin_size + rank] = term;
        places[tile * bin_size + rank] =
            row >> (stripe_bits + job.tile_bits) << stripe_bits | row & ((1 << stripe_bits) - 1);
        return;
      }
    }
    fold_atomically<Total<T>>(fold, job.totals + row, term);
  };

  for (int chunk = blockIdx.x; chunk < job.chunks; chunk += gridDim.x) {
#pragma unroll
    for (int index = 0; index < quads_per_thread; ++index) {
      const Fetched<T> now = next[index];
      if (chunk + gridDim.x < job.chunks)
        next[index] = fetch(job, first_of(chunk + gridDim.x, index));
#pragma unroll
      for (int part = 0; part < quad; ++part) {
        add(first_of(chunk, index) + part, now.rows.at[part], now.values.at[part]);
      }
    }
    if (bin_size == 0) continue;
    __syncthreads();
    for (int at = threadIdx.x; at < tiles * job.bin_quads; at += threads) {
      const int to = (at / job.bin_quads * job.chunks + chunk) * job.bin_quads + at % job.bin_quads;
      job.bin_terms[to] = reinterpret_cast<const typename RacyJob<T>::Terms*>(own)[at];
      job.bin_places[to] = reinterpret_cast<const Places*>(places)[at];
      reinterpret_cast<uint2*>(places)[at] = {~0U, ~0U};
    }
    if (threadIdx.x < tiles) room.filled[threadIdx.x] = 0;
    __syncthreads();
  }
  __syncthreads();
  for (int row = threadIdx.x; row < own_totals; row += threads)
    pass_on(fold, own[row], job.totals + row);
  room.busy.flush(fold, job.totals);
}

template <class T>
__global__ void __launch_bounds__(threads, 1) fold_bins(const __grid_constant__ RacyJob<T> job) {
  extern __shared__ uint4 shared[];
  auto* own = reinterpret_cast<Local<T>*>(shared);
  for (int row = threadIdx.x; row < job.own_rows; row += threads)
    own[row] = atomic_identity<Local<T>>(job.fold);
  __syncthreads();
  await_turn();
  const int tile = blockIdx.x & ((1 << job.tile_bits) - 1);
  const int stride = (gridDim.x >> job.tile_bits) * threads;
  const int end = (tile + 1) * job.chunks * job.bin_quads;
  constexpr int ahead = sizeof(Local<T>) == 4 ? 4 : 2;
  typename RacyJob<T>::Terms terms[ahead];
  Places places[ahead];
  const auto fetch_quad = [&](int at, int into) {
    memset(&places[into], 0xff, sizeof(Places));
    if (at >= end) return;
    terms[into] = load_group<Reading::once>(job.bin_terms + at);
    places[into] = load_group<Reading::once>(job.bin_places + at);
  };
  int at =
      tile * job.chunks * job.bin_quads + (blockIdx.x >> job.tile_bits) * threads + threadIdx.x;
#pragma unroll
  for (int index = 0; index < ahead; ++index) fetch_quad(at + index * stride, index);
  for (; at < end; at += ahead * stride) {
#pragma unroll
    for (int index = 0; index < ahead; ++index) {
      for (int part = 0; part < quad; ++part) {
        const std::uint16_t place = places[index].at[part];
        if (place != tiling::unused) fold_atomically(job.fold, own + place, terms[index].at[part]);
      }
      fetch_quad(at + (ahead + index) * stride, index);
    }
  }
  __syncthreads();
  for (int place = threadIdx.x; place < job.own_rows; place += threads) {
    const int stripe = place >> stripe_bits << job.tile_bits | tile;
    pass_on(job.fold, own[place],
            job.totals + (stripe << stripe_bits | place & ((1 << stripe_bits) - 1)));
  }
}

/// Shared totals pay only if they are far fewer than the rules. Returns the first kernel's room.
template <class T>
std::size_t choose_way(const Gpu& gpu, RacyJob<T>& job) {
  const std::int64_t room = gpu.most_shared_bytes() - sizeof(BlockRoom<T>);
  const std::int64_t fitting = room / sizeof(Local<T>);
  const std::int64_t rows = job.rules.rows;
  const std::int64_t per_block = job.rules.count / gpu.multiprocessors();
  if (rows <= std::min(fitting, 2 * per_block)) {
    job.own_rows = static_cast<int>(rows);
    return rows * sizeof(Local<T>);
  }
  const int percent = std::getenv("BIN") ? std::atoi(std::getenv("BIN")) : 75;
  for (int bits = std::getenv("BITS") ? std::atoi(std::getenv("BITS")) : 5;
       percent > 0 && bits <= most_tile_bits; ++bits) {
    const std::int64_t tile_rows = ceil_div(rows, 1 << (bits + stripe_bits)) << stripe_bits;
    const int bin_quads = (chunk_size * percent / 100 >> bits) / quad;
    const std::int64_t bytes =
        (bin_quads * quad << bits) * (sizeof(Local<T>) + sizeof(std::uint16_t));
    if (tile_rows > std::min(fitting, per_block / 2) || bytes > room) continue;
    job.own_rows = static_cast<int>(tile_rows);
    job.tile_bits = bits;
    job.bin_quads = bin_quads;
    return bytes;
  }
  return 0;
}

template <class T>
void scatter_vectors(Gpu& gpu, const RuleList& rules, const Reduction& reduction,
                     MappingFaults* faults) {
  // This bounds the memory of the bins, and keeps a block's float32 counts exact.
  const std::int64_t most_chunks = std::int64_t{128} * gpu.multiprocessors();
  const Batch& batch = reduction.batch;
  auto* totals = static_cast<Total<T>*>(reduction.totals);
  gpu.launch(reset_rows<Total<T>>, gpu.striding(batch.vectors * rules.rows), reduction.fold, totals,
             reduction.ruled, batch.vectors * rules.rows);
  RacyJob<T> job{.rules = rules, .fold = reduction.fold, .batch = batch, .faults = faults};
  const std::size_t bytes = sizeof(BlockRoom<T>) + choose_way(gpu, job);
  const std::int64_t chunks = ceil_div(rules.count, chunk_size);
  const std::int64_t quads = std::min(chunks, most_chunks) * job.bin_quads << job.tile_bits;
  const Buffer<typename RacyJob<T>::Terms> bin_terms(gpu, quads);
  const Buffer<Places> bin_places(gpu, quads);
  job.bin_terms = bin_terms.data();
  job.bin_places = bin_places.data();
  const int tile_blocks = std::max(gpu.multiprocessors() >> job.tile_bits, 1) << job.tile_bits;
  for (job.vector = 0; job.vector < batch.vectors; ++job.vector) {
    job.totals = totals + job.vector * rules.rows;
    job.ruled = reduction.ruled + job.vector * rules.rows;
    for (std::int64_t first = 0; first < chunks; first += most_chunks) {
      job.begin = first * chunk_size;
      job.chunks = static_cast<int>(std::min(most_chunks, chunks - first));
      gpu.launch(scatter_chunks<T>, {std::min(job.chunks, gpu.multiprocessors()), threads, bytes},
                 job);
      if (job.bin_quads == 0) continue;
      gpu.launch(fold_bins<T>, {tile_blocks, threads, job.own_rows * sizeof(Local<T>)}, job);
    }
  }
}

}  // namespace

void scatter_atomically(Gpu& gpu, const RuleList& rules, const Reduction& reduction,
                        MappingFaults* faults) {
  with_type(reduction.batch.type,
            [&]<class T>(T) { scatter_vectors<T>(gpu, rules, reduction, faults); });
}

}  // namespace gapless::cuda
