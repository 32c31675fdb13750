// Entries go into lines in batches, so that the sort needs little room. The lines' lengths are
// counted first. Each batch is then sorted by CUB's stable radix sort, and appended to its lines.
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include <bit>

#include "backends/cuda/find_line.cuh"
#include "backends/cuda/low_rank.cuh"

namespace gapless::cuda {
namespace {

using Count = unsigned long long;

template <class T>
struct alignas(2 * sizeof(T)) Payload {
  std::int32_t index;
  T value;
};

// Integer sums are the same in any order, so atomics leave the result repeatable.
__global__ void count_few_lines(const std::int32_t* __restrict__ lines, std::int64_t known,
                                int line_count, Count* counts) {
  extern __shared__ unsigned of_block[];
  await_turn();
  for (auto line = threadIdx.x; line < line_count; line += blockDim.x) of_block[line] = 0;
  __syncthreads();
#pragma unroll 8
  for (auto entry = thread_in_grid(); entry < known; entry += threads_in_grid()) {
    atomicAdd(of_block + lines[entry], 1);
  }
  __syncthreads();
  for (auto line = threadIdx.x; line < line_count; line += blockDim.x) {
    if (of_block[line] > 0) atomicAdd(counts + line, Count{of_block[line]});
  }
}

__global__ void count_many_lines(const std::int32_t* __restrict__ lines, std::int64_t known,
                                 Count* counts) {
  await_turn();
#pragma unroll 4
  for (auto entry = thread_in_grid(); entry < known; entry += threads_in_grid()) {
    atomicAdd(counts + lines[entry], 1);
  }
}

template <class T>
__global__ void pack_entries(Triplets<T> entries, std::int64_t begin, int count, unsigned* keys,
                             Payload<T>* payloads) {
  await_turn();
  for (auto at = thread_in_grid(); at < count; at += threads_in_grid()) {
    keys[at] = entries.lines[begin + at];
    payloads[at] = {entries.indices[begin + at], entries.values[begin + at]};
  }
}

constexpr int entries_per_warp = 1024;

template <class T>
__global__ void pack_transposed(CompressedLines<T> lines, std::int64_t begin, int count,
                                unsigned* keys, Payload<T>* payloads) {
  await_turn();
  const std::int64_t first = begin + thread_in_grid() / warp_size * entries_per_warp;
  const std::int64_t end = min(first + entries_per_warp, begin + count);
  for_entries(lines, first, end, 1, [&](std::int64_t entry, std::int64_t line) {
    keys[entry - begin] = lines.indices[entry];
    payloads[entry - begin] = {static_cast<std::int32_t>(line), lines.values[entry]};
  });
}

/// Finds for each line of a sorted batch how far its entries are from their places.
__global__ void find_shifts(const unsigned* __restrict__ keys, int count,
                            const std::int64_t* starts, const std::int64_t* placed,
                            std::int64_t* shifts) {
  await_turn();
  for (auto at = thread_in_grid(); at < count; at += threads_in_grid()) {
    const unsigned line = keys[at];
    if (at == 0 || keys[at - 1] != line) shifts[line] = starts[line] + placed[line] - at;
  }
}

template <class T>
__global__ void append(const unsigned* __restrict__ keys, const Payload<T>* __restrict__ payloads,
                       int count, const std::int64_t* __restrict__ shifts, std::int64_t* placed,
                       LineStore<T> store) {
  await_turn();
  for (auto at = thread_in_grid(); at < count; at += threads_in_grid()) {
    const unsigned line = keys[at];
    const Payload<T> payload = payloads[at];
    const std::int64_t place = shifts[line] + at;
    store.indices[place] = payload.index;
    store.values[place] = payload.value;
    if (at + 1 == count || keys[at + 1] != line) placed[line] = place + 1 - store.starts[line];
  }
}

/// CUB is called once to ask for room, and again to work.
template <class Call>
void with_room(Gpu& gpu, Call call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes));
  const Buffer<std::byte> room(gpu, static_cast<std::int64_t>(bytes));
  check(call(room.data(), bytes));
}

/// `pack(begin, count, keys, payloads)` fetches a batch.
template <class T, class Pack>
void sort_batches(Gpu& gpu, const std::int32_t* lines, std::int64_t known, Pack pack,
                  const LineStore<T>& store) {
  find_starts(gpu, lines, known, store.count, store.starts);
  const std::int64_t batch = round_up(
      std::clamp<std::int64_t>(ceil_div(known, 6), std::min<std::int64_t>(known, 1 << 18), 1 << 28),
      4);
  const int bits = std::bit_width(static_cast<std::uint64_t>(store.count - 1) | 1);
  const Buffer<unsigned> key_room(gpu, 2 * batch);
  const Buffer<Payload<T>> payload_room(gpu, 2 * batch);
  const Buffer<std::int64_t> shifts(gpu, store.count);
  Buffer<std::int64_t> placed(gpu, store.count);
  placed.zero();
  for (std::int64_t begin = 0; begin < known; begin += batch) {
    const auto count = static_cast<int>(std::min(batch, known - begin));
    cub::DoubleBuffer keys(key_room.data(), key_room.data() + batch);
    cub::DoubleBuffer payloads(payload_room.data(), payload_room.data() + batch);
    pack(begin, count, keys.Current(), payloads.Current());
    with_room(gpu, [&](void* room, std::size_t& bytes) {
      return cub::DeviceRadixSort::SortPairs(room, bytes, keys, payloads, count, 0, bits,
                                             gpu.stream());
    });
    const Grid grid{ceil_div(count, 512), 256};
    gpu.launch(find_shifts, grid, keys.Current(), count, store.starts, placed.data(),
               shifts.data());
    gpu.launch(append<T>, grid, keys.Current(), payloads.Current(), count, shifts.data(),
               placed.data(), store);
  }
}

}  // namespace

void find_starts(Gpu& gpu, const std::int32_t* lines, std::int64_t known, std::int64_t line_count,
                 std::int64_t* starts) {
  gpu.zero(starts, (line_count + 1) * sizeof(std::int64_t));
  if (known == 0) return;
  auto* counts = reinterpret_cast<Count*>(starts + 1);
  if (const std::size_t bytes = line_count * sizeof(unsigned); bytes <= gpu.most_shared_bytes()) {
    const auto blocks = std::min<std::int64_t>(gpu.multiprocessors(), ceil_div(known, 1 << 14));
    gpu.launch(count_few_lines, {blocks, 1024, bytes}, lines, known, line_count, counts);
  } else {
    gpu.launch(count_many_lines, gpu.striding(known), lines, known, counts);
  }
  with_room(gpu, [&](void* room, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(room, bytes, counts, line_count, gpu.stream());
  });
}

template <class T>
void sort_into_lines(Gpu& gpu, const Triplets<T>& entries, const LineStore<T>& store) {
  const auto pack = [&](std::int64_t begin, int count, unsigned* keys, Payload<T>* payloads) {
    gpu.launch(pack_entries<T>, gpu.striding(count), entries, begin, count, keys, payloads);
  };
  sort_batches(gpu, entries.lines, entries.known, pack, store);
}

template <class T>
void transpose(Gpu& gpu, const CompressedLines<T>& lines, const LineStore<T>& store) {
  const auto pack = [&](std::int64_t begin, int count, unsigned* keys, Payload<T>* payloads) {
    gpu.launch(pack_transposed<T>, {ceil_div(count, 4 * entries_per_warp), 4 * warp_size}, lines,
               lines.first_entry + begin, count, keys, payloads);
  };
  sort_batches(gpu, lines.indices + lines.first_entry, lines.known, pack, store);
}

template void sort_into_lines(Gpu&, const Triplets<float>&, const LineStore<float>&);
template void sort_into_lines(Gpu&, const Triplets<double>&, const LineStore<double>&);
template void transpose(Gpu&, const CompressedLines<float>&, const LineStore<float>&);
template void transpose(Gpu&, const CompressedLines<double>&, const LineStore<double>&);

}  // namespace gapless::cuda
