// Paper 004's algorithm, with as many of its atomics as possible moved into shared memory.
//
// If the rows are few, each block has totals for them all. If they are many, a block drops each
// term into a bin for its tile of rows, and a second kernel folds the bins tile by tile. Bins have
// a fixed size: what overflows goes straight to its row, by the atomics that would else stand idle.
#include "backends/cuda/mapping_bins.cuh"

namespace gapless::cuda {
namespace {

using namespace racy;

template <class T>
struct Fetched {
  Several<std::int32_t, quad> rows;
  Several<T, quad> values;
};

template <bool IsPlain, class T>
__device__ Fetched<T> fetch(const RacyJob<T>& job, std::int64_t first) {
  const RuleList& rules = job.rules;
  Fetched<T> fetched{load_several<quad>(rules.to, first, rules.count, no_target)};
  if (IsPlain || rules.terms.from == nullptr) {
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

template <class T, bool IsPlainSum>
__global__ void __launch_bounds__(threads, 1)
    scatter_chunks(const __grid_constant__ RacyJob<T> job) {
  extern __shared__ uint4 shared[];
  await_turn();
  const Fold fold = IsPlainSum ? Fold::sum : job.fold;
  const int tiles = 1 << job.tile_bits;
  const unsigned bin_size = job.bin_quads * quad;
  auto& room = *reinterpret_cast<BlockRoom<T>*>(shared);
  auto* own = reinterpret_cast<Local<T>*>(&room + 1);  // Totals, or the terms in the bins.
  auto* places = reinterpret_cast<std::uint16_t*>(own + tiles * bin_size);
  const auto first_of = [&](int chunk, int index) {
    return job.begin + std::int64_t{chunk} * chunk_size + (index * threads + threadIdx.x) * quad;
  };
  Fetched<T> next[quads_per_thread];
  const auto fetch_chunk = [&](int chunk) {
    const T* values = static_cast<const T*>(job.batch.values) + job.vector * job.batch.sources;
    const bool is_aligned = (reinterpret_cast<std::uintptr_t>(values) |
                             reinterpret_cast<std::uintptr_t>(job.rules.to)) %
                                16 ==
                            0;
    // Loads that follow a branch of their own wait for those before them.
    if (IsPlainSum && is_aligned && job.begin + (chunk + 1LL) * chunk_size <= job.rules.count) {
#pragma unroll
      for (int index = 0; index < quads_per_thread; ++index) {
        const std::int64_t first = first_of(chunk, index);
        next[index] = {
            load_once(reinterpret_cast<const Several<std::int32_t, quad>*>(job.rules.to + first)),
            load_once(reinterpret_cast<const Several<T, quad>*>(values + first))};
      }
      return;
    }
#pragma unroll
    for (int index = 0; index < quads_per_thread; ++index)
      next[index] = fetch<IsPlainSum>(job, first_of(chunk, index));
  };
  fetch_chunk(blockIdx.x);
  using Sketch = typename BusyRows<Local<T>>::Sketch;
  const bool has_busy_rows = room.busy.find(job.rules, fold, *reinterpret_cast<Sketch*>(own));
  for (int at = threadIdx.x; at < tiles * bin_size; at += threads) places[at] = tiling::unused;
  if (threadIdx.x < tiles) room.filled[threadIdx.x] = 0;
  const int own_totals = bin_size > 0 ? 0 : job.own_rows;
  for (int row = threadIdx.x; row < own_totals; row += threads)
    own[row] = atomic_identity<Local<T>>(fold);
  __syncthreads();

  // Returns true if the term is still to be placed.
  const auto add = [&](std::int64_t rule, std::int32_t row, T value, Local<T>& term) {
    const bool is_row = static_cast<unsigned>(row) < static_cast<unsigned>(job.rules.rows);
    if (!is_row || folds::is_hole(value)) [[unlikely]] {
      if (!is_row && row != no_target) job.faults->has_stray_target = 1;
      if (is_row && job.ruled[row] == 0) job.ruled[row] = 1;
      return false;
    }
    const double* weights = IsPlainSum ? nullptr : job.rules.terms.weights;
    term = weights ? static_cast<Local<T>>(folds::term<Total<T>>(fold, value, weights[rule]))
                   : folds::term<Local<T>>(fold, value);
    const int busy_place = has_busy_rows ? room.busy.place_of(row) : -1;
    if (busy_place < 0 && own_totals == 0) return true;
    fold_atomically(fold, busy_place >= 0 ? room.busy.totals + busy_place : own + row, term);
    return false;
  };
  const auto add_quad = [&](std::int64_t first, const Fetched<T>& fetched) {
    const auto& rows = fetched.rows.at;
    Local<T> terms[quad];
    bool is_left[quad];
    unsigned ranks[quad];
#pragma unroll
    for (int part = 0; part < quad; ++part)
      is_left[part] = add(first + part, rows[part], fetched.values.at[part], terms[part]);
    if (own_totals > 0) return;
    const auto tile_of = [&](int part) { return rows[part] >> stripe_bits & (tiles - 1); };
#pragma unroll
    for (int part = 0; part < quad; ++part) {
      ranks[part] =
          is_left[part] && bin_size > 0 ? atomicAdd(room.filled + tile_of(part), 1) : bin_size;
    }
#pragma unroll
    for (int part = 0; part < quad; ++part) {
      if (ranks[part] < bin_size) {
        const unsigned at = tile_of(part) * bin_size + ranks[part];
        own[at] = terms[part];
        places[at] = rows[part] >> job.tile_bits & ~stripe_mask | rows[part] & stripe_mask;
      } else if (is_left[part]) {
        fold_atomically<Total<T>>(fold, job.totals + rows[part], terms[part]);
      }
    }
  };

  for (int chunk = blockIdx.x; chunk < job.chunks; chunk += gridDim.x) {
    Fetched<T> now[quads_per_thread];
#pragma unroll
    for (int index = 0; index < quads_per_thread; ++index) now[index] = next[index];
    if (chunk + gridDim.x < job.chunks) fetch_chunk(chunk + gridDim.x);
#pragma unroll
    for (int index = 0; index < quads_per_thread; ++index)
      add_quad(first_of(chunk, index), now[index]);
    if (bin_size == 0) continue;
    __syncthreads();
    const int quads = tiles * job.bin_quads;
#pragma unroll 1
    for (int at = threadIdx.x; at < quads; at += threads) {
      job.bin_terms[chunk * quads + at] =
          reinterpret_cast<const typename RacyJob<T>::Terms*>(own)[at];
      job.bin_places[chunk * quads + at] = reinterpret_cast<const Places*>(places)[at];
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
  for (int bits = fewest_tile_bits; bits <= most_tile_bits; ++bits) {
    const std::int64_t tile_rows = ceil_div(rows, 1 << (bits + stripe_bits)) << stripe_bits;
    const int bin_quads = (binned_per_chunk >> bits) / quad;
    const std::int64_t bytes =
        (bin_quads * quad << bits) * (sizeof(Local<T>) + sizeof(std::uint16_t));
    if (tile_rows >
            std::min<std::int64_t>(gpu.most_shared_bytes() / sizeof(Local<T>), per_block / 2) ||
        bytes > room)
      continue;
    job.own_rows = static_cast<int>(tile_rows);
    job.tile_bits = bits;
    job.bin_quads = bin_quads;
    return bytes;
  }
  return 0;
}

template <class T, bool IsPlainSum>
void scatter_vectors(Gpu& gpu, const RuleList& rules, const Reduction& reduction,
                     MappingFaults* faults) {
  // This bounds the memory of the bins, and keeps a block's float32 counts exact.
  const std::int64_t most_chunks = std::int64_t{128} * gpu.multiprocessors();
  const Batch& batch = reduction.batch;
  auto* totals = static_cast<Total<T>*>(reduction.totals);
  gpu.launch(reset_rows<Total<T>>, gpu.striding(batch.vectors * rules.rows), reduction.fold, totals,
             reduction.ruled, batch.vectors * rules.rows);
  RacyJob<T> job{.rules = rules, .fold = reduction.fold, .batch = batch, .faults = faults};
  const std::size_t bytes =
      sizeof(BlockRoom<T>) +
      std::max(choose_way(gpu, job), sizeof(typename BusyRows<Local<T>>::Sketch));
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
      gpu.launch(scatter_chunks<T, IsPlainSum>,
                 {std::min(job.chunks, gpu.multiprocessors()), threads, bytes}, job);
      if (job.bin_quads == 0) continue;
      gpu.launch(fold_bins<T, IsPlainSum>, {tile_blocks, threads, job.own_rows * sizeof(Local<T>)},
                 job);
    }
  }
}

}  // namespace

void scatter_atomically(Gpu& gpu, const RuleList& rules, const Reduction& reduction,
                        MappingFaults* faults) {
  // The paper's own case gets kernels without the tests for all others.
  if (reduction.batch.type == ValueType::float32 && reduction.fold == Fold::sum &&
      !rules.terms.from && !rules.terms.weights) {
    return scatter_vectors<float, true>(gpu, rules, reduction, faults);
  }
  with_type(reduction.batch.type,
            [&]<class T>(T) { scatter_vectors<T, false>(gpu, rules, reduction, faults); });
}

}  // namespace gapless::cuda
