// One thread block serves one destination at a time. It finds distances by rounds of Bellman and
// Ford on the nodes that changed, marks the next hops, and passes traffic on in rounds. A node
// adds up what its neighbours send it in the order of its inlets, so no float is added atomically.
#pragma once

#include "backends/cuda/path_tools.cuh"

namespace gapless::cuda {

/// Where a crew keeps what, in bytes from the start of its memory.
struct CrewLayout {
  constexpr CrewLayout(const PathGraph& graph, int steps, int index_bytes)
      : queue_bytes(round_up(std::int64_t{graph.nodes} * index_bytes, 16)),
        node_words(static_cast<int>(ceil_div(graph.nodes, warp_size))),
        queues(round_up(std::int64_t{8} * graph.nodes * std::max(steps, 1), 16)),
        bits(queues + 2 * queue_bytes),
        bytes(round_up(
            bits + 4 * std::max<std::int64_t>(2 * node_words, ceil_div(graph.arc_count, warp_size)),
            16)) {}

  std::int64_t queue_bytes;
  int node_words;
  std::int64_t queues;
  std::int64_t bits;
  std::int64_t bytes;
};

/// `Index` holds any node, and any count of arcs. Every thread of the block makes every call.
template <class Index>
class Crew {
 public:
  /// `counts` is three words of shared memory.
  __device__ Crew(const PathGraph& graph, int steps, std::byte* memory, int* counts)
      : graph_(graph), layout_(graph, steps, sizeof(Index)), memory_(memory), counts_(counts) {}

  /// The distances, until `send` puts each node's traffic in their place.
  [[nodiscard]] __device__ double* values() const { return reinterpret_cast<double*>(memory_); }

  __device__ void search(std::int32_t destination) {
    double* distances = values();
    for (int node = threadIdx.x; node < graph_.nodes; node += blockDim.x) {
      distances[node] = node == destination ? 0 : no_path;
    }
    for (int word = threadIdx.x; word < 2 * layout_.node_words; word += blockDim.x) {
      bits()[word] = 0;
    }
    if (threadIdx.x < 3) counts_[threadIdx.x] = threadIdx.x == 0 ? 1 : 0;
    if (threadIdx.x == 0) queue(0)[0] = destination;
    for (Rounds rounds{counts_}; const int count = rounds.begin(); rounds.end()) {
      const int side = rounds.number % 2;
      unsigned* was_queued = bits() + side * layout_.node_words;
      unsigned* is_queued = bits() + (1 - side) * layout_.node_words;
      for (int item = threadIdx.x; item < count * lanes; item += blockDim.x) {
        const int node = queue(side)[item / lanes];
        const int first = __ldg(graph_.inlet_starts + node);
        const int end = __ldg(graph_.inlet_starts + node + 1);
        const bool is_passable = __ldg(graph_.is_through + node) != 0 || node == destination;
        if (item % lanes == 0) atomicAnd(was_queued + node / warp_size, ~bit_of(node));
        if (!is_passable) continue;
        // Others may lower it meanwhile; they then queue the node again.
        const double distance = peek(distances + node);
        for (int index = first + item % lanes; index < end; index += lanes) {
          const Inlet inlet = fetch(graph_.inlets + index);
          if (!lower(distances + inlet.tail, inlet.cost + distance)) continue;
          const unsigned bit = bit_of(inlet.tail);
          if ((atomicOr(is_queued + inlet.tail / warp_size, bit) & bit) != 0) continue;
          queue(1 - side)[rounds.add()] = inlet.tail;
        }
      }
    }
    __syncthreads();
  }

  __device__ void mark_next_hops(std::int32_t destination) {
    const NextHops<Index> hops{graph_, destination, values(), queue(0)};
    untie_knots(hops);
    for (int node = threadIdx.x; node < graph_.nodes; node += blockDim.x) awaited()[node] = 0;
    __syncthreads();
    for (int index = threadIdx.x; index < round_up(graph_.arc_count, warp_size);
         index += blockDim.x) {
      const Arc arc = fetch(graph_.arcs + min(index, graph_.arc_count - 1));
      const bool is_taken = index < graph_.arc_count && hops.contains(arc);
      if (is_taken) add_awaited(arc.head, 1);
      const unsigned word = __ballot_sync(whole_warp, is_taken);
      if (index % warp_size == 0) bits()[index / warp_size] = word;
    }
    __syncthreads();
  }

  /// Adds to the crew's `loads`, and returns whether any traffic has no path.
  __device__ bool send(const TripBatch& trips, const Inbound& inbound, double* loads) {
    const int steps = trips.steps;
    double* traffic = values();
    if (threadIdx.x < 3) counts_[threadIdx.x] = 0;
    for_cells(graph_.nodes, steps, [&](std::int64_t cell, int, int) { traffic[cell] = 0; });
    __syncthreads();
    for_cells(inbound.count, steps, [&](std::int64_t cell, int trip, int step) {
      const std::int64_t origin = __ldg(trips.origins + inbound.first + trip);
      traffic[origin * steps + step] = __ldg(trips.amounts + inbound.first * steps + cell);
    });
    Index* ready = queue(0);
    for (int node = threadIdx.x; node < graph_.nodes; node += blockDim.x) {
      if (awaited()[node] == 0) ready[atomicAdd(counts_, 1)] = node;
    }
    bool is_cut_off = false;
    Rounds rounds{counts_};
    for (int count; (count = rounds.begin()) > 0; rounds.end(), ready += count) {
      for_cells(count, steps, [&](std::int64_t, int place, int step) {
        const int node = ready[place];
        const int first = __ldg(graph_.arc_starts + node);
        const int end = __ldg(graph_.arc_starts + node + 1);
        const double sum = collect(node, traffic + step, steps);
        int ways = 0;
        for (int arc = first; arc < end; ++arc) {
          if (!is_taken(arc)) continue;
          ++ways;
          if (step > 0) continue;
          const int head = __ldg(&graph_.arcs[arc].head);
          if (add_awaited(head, -1) == 1) ready[count + rounds.add()] = head;
        }
        is_cut_off |= ways == 0 && sum > 0 && node != inbound.destination;
        traffic[std::int64_t{node} * steps + step] = ways > 1 ? sum / ways : sum;
      });
    }
    for_cells(graph_.arc_count, steps, [&](std::int64_t cell, int arc, int step) {
      const std::int64_t tail = __ldg(&graph_.arcs[arc].tail);
      if (is_taken(arc)) loads[cell] += traffic[tail * steps + step];
    });
    return __syncthreads_or(is_cut_off) != 0;
  }

 private:
  /// Threads that share the inlets of a node.
  static constexpr int lanes = 2;

  /// Counts the nodes of this round and the next. A third count is cleared meanwhile, so that one
  /// barrier a round is enough.
  struct Rounds {
    int* counts;
    int number = 0;

    __device__ int begin() const {
      __syncthreads();
      if (threadIdx.x == 0) counts[(number + 2) % 3] = 0;
      return counts[number % 3];
    }
    __device__ int add() const { return atomicAdd(counts + (number + 1) % 3, 1); }
    __device__ void end() { number = (number + 1) % 6; }
  };

  static __device__ unsigned bit_of(unsigned index) { return 1U << index % warp_size; }
  static __device__ double peek(const volatile double* distance) { return *distance; }

  /// Distances are not negative, so their bits are in the same order as they are.
  static __device__ bool lower(double* distance, double offer) {
    const long long bits = __double_as_longlong(offer);
    return offer < peek(distance) && bits < atomicMin(reinterpret_cast<long long*>(distance), bits);
  }

  /// Calls `visit(cell, row, step)` across the block.
  template <class Visit>
  static __device__ void for_cells(int rows, int steps, Visit visit) {
    if (steps == 1) {
#pragma unroll 4
      for (int row = threadIdx.x; row < rows; row += blockDim.x) visit(row, row, 0);
      return;
    }
    const int rows_at_once = blockDim.x / steps;
    const int step = threadIdx.x % steps;
    if (threadIdx.x >= rows_at_once * steps) return;
    for (int row = threadIdx.x / steps; row < rows; row += rows_at_once) {
      visit(std::int64_t{row} * steps + step, row, step);
    }
  }

  [[nodiscard]] __device__ Index* queue(int side) const {
    return reinterpret_cast<Index*>(memory_ + layout_.queues + side * layout_.queue_bytes);
  }
  /// Which nodes are queued; after the search, which arcs are next hops.
  [[nodiscard]] __device__ unsigned* bits() const {
    return reinterpret_cast<unsigned*>(memory_ + layout_.bits);
  }
  [[nodiscard]] __device__ bool is_taken(unsigned arc) const {
    return (bits()[arc / warp_size] & bit_of(arc)) != 0;
  }
  /// For each node, the hops into it whose traffic has not come yet.
  [[nodiscard]] __device__ Index* awaited() const { return queue(1); }

  /// Returns the count as it was.
  __device__ Index add_awaited(unsigned node, int change) const {
    constexpr unsigned per_word = sizeof(unsigned) / sizeof(Index);
    const unsigned shift = node % per_word * 8 * sizeof(Index);
    unsigned* word = reinterpret_cast<unsigned*>(awaited()) + node / per_word;
    return atomicAdd(word, static_cast<unsigned>(change) << shift) >> shift;
  }

  __device__ double collect(int node, const double* traffic, std::int64_t steps) const {
    double sum = traffic[node * steps];
    const int end = __ldg(graph_.inlet_starts + node + 1);
    for (int index = __ldg(graph_.inlet_starts + node); index < end; ++index) {
      const Inlet inlet = fetch(graph_.inlets + index);
      if (is_taken(inlet.arc)) sum += traffic[inlet.tail * steps];
    }
    return sum;
  }

  const PathGraph& graph_;
  CrewLayout layout_;
  std::byte* memory_;
  int* counts_;
};

}  // namespace gapless::cuda
