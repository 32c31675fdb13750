// A block serves 32 destinations that lie close together: a warp visits a node, with a lane for
// each destination. Nodes are visited in an order that nearly suits all lanes, and again whenever
// a neighbour changes. What is left when nothing changes does not depend on that order.
#pragma once

#include "backends/cuda/path_tools.cuh"

namespace gapless::cuda {

class Bundle {
 public:
  static constexpr int warps = 32;
  static constexpr int threads = warps * warp_size;

  static constexpr std::size_t shared_bytes(const PathGraph& graph) {
    return 10 * round_up(graph.nodes, 4) + std::int64_t{4} * graph.arc_count;
  }
  /// Two rows of lanes for each node.
  static constexpr std::int64_t row_values(const PathGraph& graph) {
    return std::int64_t{2} * warp_size * graph.nodes;
  }

  /// A lane without work has no trips and no node.
  __device__ Bundle(const PathGraph& graph, const Inbound& inbound, double* rows, unsigned* shared)
      : graph_(graph),
        inbound_(inbound),
        values_(rows + lane()),
        shares_(values_ + graph.nodes * warp_size),
        states_(shared),
        nearest_(reinterpret_cast<float*>(shared + round_up(graph.nodes, 4))),
        next_hops_(reinterpret_cast<unsigned*>(nearest_ + graph.nodes)),
        agenda_(reinterpret_cast<std::uint16_t*>(next_hops_ + graph.arc_count)) {}

  /// Spreads from near to far. The front moves slowly, so that corrections catch up with it.
  __device__ void search() {
    for (int node = warp(); node < graph_.nodes; node += warps) values_[node * warp_size] = no_path;
    for (int node = threadIdx.x; node < graph_.nodes; node += threads) {
      nearest_[node] = far;
      states_[node] = is_settled;
    }
    __syncthreads();
    if (warp() == 0 && inbound_.destination >= 0) {
      values_[inbound_.destination * warp_size] = 0;
      nearest_[inbound_.destination] = 0;
      states_[inbound_.destination] = 0;
    }
    __shared__ unsigned nearest_left;
    constexpr float pace = 0.4F;  // In typical costs a round.
    const double per_typical = fmin(1 / graph_.typical_cost, double{far});
    for (float front = pace;; front += pace) {
      const int count = draw_agenda([&](int node) { return nearest_[node] <= front; });
      for (int place = warp(); place < count; place += warps) spread(agenda_[place], per_typical);
      if (count > 0) continue;
      if (threadIdx.x == 0) nearest_left = __float_as_uint(far);
      __syncthreads();
      bool is_any_left = false;
      for (int node = threadIdx.x; node < graph_.nodes; node += threads) {
        if (states_[node] >= is_settled) continue;
        atomicMin(&nearest_left, __float_as_uint(nearest_[node]));
        is_any_left = true;
      }
      if (__syncthreads_or(is_any_left) == 0) return;
      front = __uint_as_float(nearest_left);
    }
  }

  __device__ void mark_next_hops() {
    const NextHops<int, warp_size> hops{graph_, inbound_.destination, values_,
                                        reinterpret_cast<int*>(shares_ - lane()) + lane()};
    untie_knots(hops);
    for (int node = threadIdx.x; node < graph_.nodes; node += threads) states_[node] = 0;
    __syncthreads();
    for (int first = warp() * in_flight; first < graph_.arc_count; first += warps * in_flight) {
      Arc arcs[in_flight];
      Ends ends[in_flight];
#pragma unroll
      for (int slot = 0; slot < in_flight; ++slot) {
        arcs[slot] = fetch(graph_.arcs + min(first + slot, graph_.arc_count - 1));
        ends[slot] = {at(values_, arcs[slot].tail), at(values_, arcs[slot].head)};
      }
#pragma unroll
      for (int slot = 0; slot < in_flight; ++slot) {
        const unsigned lanes = __ballot_sync(whole_warp, hops.contains(arcs[slot], ends[slot]));
        if (lane() == 0 && first + slot < graph_.arc_count) next_hops_[first + slot] = lanes;
      }
    }
    __syncthreads();
    for (int index = threadIdx.x; index < graph_.arc_count; index += threads) {
      const Arc arc = fetch(graph_.arcs + index);
      if (is_awaited(index, arc.tail, arc.head)) atomicAdd(states_ + arc.head, one_awaited);
    }
  }

  /// Flows from far to near. Returns whether this thread saw traffic that has no path.
  __device__ bool send(const TripBatch& trips) {
    for (int node = warp(); node < graph_.nodes; node += warps) {
      values_[node * warp_size] = shares_[node * warp_size] = 0;
    }
    __syncthreads();
#pragma unroll 8
    for (int trip = warp(); trip < inbound_.count; trip += warps) {
      const int origin = __ldg(trips.origins + inbound_.first + trip);
      values_[origin * warp_size] = __ldg(trips.amounts + inbound_.first + trip);
    }
    bool is_cut_off = false;
    while (const int count = draw_agenda([](int) { return true; })) {
      for (int place = warp(); place < count; place += warps) is_cut_off |= pass_on(agenda_[place]);
    }
    return is_cut_off;
  }

  __device__ void add_loads(double* loads) const {
    for (int arc = threadIdx.x; arc < graph_.arc_count; arc += threads) {
      const unsigned lanes = next_hops_[arc];
      const int tail = __ldg(&graph_.arcs[arc].tail);
      const auto* row = reinterpret_cast<const double2*>(shares_ - lane() + tail * warp_size);
      if (lanes == 0) continue;
      double sum = loads[arc];
#pragma unroll
      for (int pair = 0; pair < warp_size / 2; ++pair) {
        const double2 shares = row[pair];
        if ((lanes >> 2 * pair & 1) != 0) sum += shares.x;
        if ((lanes >> 2 * pair & 2) != 0) sum += shares.y;
      }
      loads[arc] = sum;
    }
  }

  static __device__ int lane() { return threadIdx.x % warp_size; }
  static __device__ int warp() { return threadIdx.x / warp_size; }

 private:
  static constexpr int in_flight = 4;  ///< Loads that a warp has under way at once.
  static constexpr float far = std::numeric_limits<float>::max();
  // A node's state. It is due for a visit while that is below `is_settled`.
  static constexpr unsigned was_visited = 1;
  static constexpr unsigned is_settled = 2;
  static constexpr unsigned one_awaited = 4;

  /// Past the first cache, which is better spent on the graph.
  static __device__ double at(const double* rows, int node) {
    return __ldcg(rows + node * warp_size);
  }

  /// Lists the nodes that are due and wanted, each doubled and with its `was_visited` added.
  template <class Wanted>
  __device__ int draw_agenda(Wanted is_wanted) {
    __shared__ int counts[2];
    if (threadIdx.x == 0) counts[round_ % 2] = 0;
    __syncthreads();
    for (int first = 4 * threadIdx.x; first < graph_.nodes; first += 4 * threads) {
      const uint4 four = *reinterpret_cast<const uint4*>(states_ + first);
      if (min(min(four.x, four.y), min(four.z, four.w)) >= is_settled) continue;
      const unsigned states[] = {four.x, four.y, four.z, four.w};
#pragma unroll
      for (int node = first; node < first + 4; ++node) {
        if (node >= graph_.nodes || states[node - first] >= is_settled || !is_wanted(node))
          continue;
        agenda_[atomicAdd(counts + round_ % 2, 1)] = 2 * node + states[node - first];
        states_[node] = is_settled | was_visited;
      }
    }
    __syncthreads();
    return counts[round_++ % 2];
  }

  __device__ void spread(int entry, double per_typical) {
    const int node = entry / 2;
    const int end = __ldg(graph_.inlet_starts + node + 1);
    const bool is_passable = __ldg(graph_.is_through + node) != 0 || node == inbound_.destination;
    const double distance = at(values_, node);
    // Other warps may be lowering it.
    const float nearest = __shfl_sync(
        whole_warp,
        lane() == 0 ? __uint_as_float(atomicOr(reinterpret_cast<unsigned*>(nearest_ + node), 0))
                    : 0,
        0);
    for (int first = __ldg(graph_.inlet_starts + node); first < end; first += in_flight) {
      const Inlet own = fetch(graph_.inlets + min(first + lane() % in_flight, end - 1));
      int tails[in_flight];
      double known[in_flight];
#pragma unroll
      for (int slot = 0; slot < in_flight; ++slot) {
        tails[slot] = __shfl_sync(whole_warp, own.tail, slot);
        known[slot] = first + slot < end && is_passable ? at(values_, tails[slot]) : 0;
      }
      bool has_lowered = false;
#pragma unroll
      for (int slot = 0; slot < in_flight && first + slot < end; ++slot) {
        const double offer = __shfl_sync(whole_warp, own.cost, slot) + distance;
        const bool is_lower = offer < known[slot];
        // Distances are not negative, so their bits are in the same order as they are.
        if (is_lower) {
          atomicMin(reinterpret_cast<long long*>(values_ + tails[slot] * warp_size),
                    __double_as_longlong(offer));
        }
        has_lowered |= __any_sync(whole_warp, is_lower) != 0 && lane() == slot;
      }
      if (!has_lowered) continue;
      const float reached = nearest + static_cast<float>(own.cost * per_typical);
      atomicMin(reinterpret_cast<unsigned*>(nearest_ + own.tail), __float_as_uint(reached));
      atomicAnd(states_ + own.tail, ~is_settled);
    }
  }

  /// Whether the first visit to an arc's head waits for that to its tail. These form no cycle.
  [[nodiscard]] __device__ bool is_awaited(int arc, int tail, int head) const {
    return next_hops_[arc] != 0 && nearest_[tail] > nearest_[head];
  }

  /// Adds up a node's traffic anew. Returns whether it has some of its own, and no path.
  __device__ bool pass_on(int entry) {
    const int node = entry / 2;
    const int first_arc = __ldg(graph_.arc_starts + node);
    const int arcs_end = __ldg(graph_.arc_starts + node + 1);
    const int end = __ldg(graph_.inlet_starts + node + 1);
    const double own = at(values_, node);
    const double old = at(shares_, node);
    int head = first_arc + lane() < arcs_end ? __ldg(&graph_.arcs[first_arc + lane()].head) : 0;
    double sum = 0;
    for (int first = __ldg(graph_.inlet_starts + node); first < end; first += in_flight) {
      const int index = first + lane() % in_flight;
      const Inlet inlet = fetch(graph_.inlets + min(index, end - 1));
      const unsigned lanes = index < end ? next_hops_[inlet.arc] : 0;
      double arrived[in_flight];
#pragma unroll
      for (int slot = 0; slot < in_flight; ++slot) {
        const int tail = __shfl_sync(whole_warp, inlet.tail, slot);
        const bool is_taken = (__shfl_sync(whole_warp, lanes, slot) >> lane() & 1) != 0;
        arrived[slot] = is_taken ? at(shares_, tail) : 0;
      }
#pragma unroll
      for (const double amount : arrived) sum += amount;
    }
    int ways = 0;
#pragma unroll 1
    for (int arc = first_arc; arc < arcs_end; ++arc) ways += next_hops_[arc] >> lane() & 1;
    sum += own;
    if (ways > 1) sum /= ways;
    if (sum != old) shares_[node * warp_size] = sum;
    const unsigned changed = __ballot_sync(whole_warp, sum != old);
    for (int arc = first_arc + lane(); arc < arcs_end; arc += warp_size) {
      if (arc >= first_arc + warp_size) head = __ldg(&graph_.arcs[arc].head);
      if ((next_hops_[arc] & changed) != 0) atomicAnd(states_ + head, ~is_settled);
      if ((entry & was_visited) == 0 && is_awaited(arc, node, head)) {
        atomicSub(states_ + head, one_awaited);
      }
    }
    return ways == 0 && own > 0;
  }

  const PathGraph& graph_;
  Inbound inbound_;
  double* values_;  ///< This lane's distances, and later each node's own traffic.
  double* shares_;  ///< What each node gives to each of its next hops.
  unsigned* states_;
  float* nearest_;       ///< Roughly the distance to the nearest destination, in typical costs.
  unsigned* next_hops_;  ///< For each arc, a bit for each lane.
  std::uint16_t* agenda_;
  unsigned round_ = 0;
};

}  // namespace gapless::cuda
