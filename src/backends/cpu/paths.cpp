#include "backends/cpu/paths.hpp"

#include <algorithm>
#include <atomic>
#include <vector>

#include "backends/cpu/path_bundle.hpp"
#include "backends/cpu/path_search.hpp"

namespace gapless {
namespace {

/// What one thread needs to serve one destination after another.
class alignas(64) Worker {
 public:
  PathSearch search;
  PathBundle bundle;

  void find_next_hops(const PathGraph& graph, std::int32_t destination) {
    distances_.resize(graph.nodes);
    hops_to_exit_.resize(graph.nodes);
    search.run(graph, {&destination, 1}, distances_.data());
    const NextHops<int> next{graph, destination, distances_.data(), hops_to_exit_.data()};
    next.untie_knots();

    // Whether an arc is taken cannot be predicted, so these loops have no branch on it.
    hops_.resize(graph.arc_count + 1);
    int count = 0;
    for (std::int32_t index = 0; index < graph.arc_count; ++index) {
      hops_[count] = {index, graph.arcs[index].head};
      count += static_cast<int>(next.contains(graph.arcs[index]));
    }
    junctions_.assign(graph.nodes, {});
    for (int index = count - 1; index >= 0; --index) {
      Junction& tail = junctions_[graph.arcs[hops_[index].arc].tail];
      tail.first_hop = index;
      ++tail.ways;
      ++junctions_[hops_[index].head].awaited;
    }
  }

  /// Returns whether any trip has no path. A node passes its traffic on once all has arrived.
  template <bool IsSingle>
  bool send(const TripBatch& trips, const Inbound& inbound, double* loads) {
    const std::int64_t steps = IsSingle ? 1 : trips.steps;
    const auto nodes = static_cast<std::int32_t>(junctions_.size());
    // Between destinations it is all zero.
    traffic_.resize(nodes * steps);
    bool is_cut_off = false;
    for (auto trip = inbound.first; trip < inbound.first + inbound.count; ++trip) {
      const std::int32_t origin = trips.origins[trip];
      const double* amounts = trips.amounts + trip * steps;
      if (junctions_[origin].ways == 0) {
        is_cut_off = is_cut_off || *std::max_element(amounts, amounts + steps) > 0;
        continue;
      }
      for (int step = 0; step < steps; ++step) traffic_[origin * steps + step] = amounts[step];
      junctions_[origin].has_traffic = true;
    }

    ready_.resize(nodes + 1);
    int count = 0;
    for (std::int32_t node = 0; node < nodes; ++node) {
      ready_[count] = node;
      count += static_cast<int>(junctions_[node].awaited == 0);
    }
    for (int taken = 0; taken < count; ++taken) {
      const Junction junction = junctions_[ready_[taken]];
      const bool is_busy = IsSingle || junction.has_traffic;
      double* own = &traffic_[ready_[taken] * steps];
      if (junction.ways > 1 && is_busy) {
        for (int step = 0; step < steps; ++step) own[step] /= junction.ways;
      }
      for (int way = 0; way < junction.ways; ++way) {
        const Hop hop = hops_[junction.first_hop + way];
        ready_[count] = hop.head;
        count += static_cast<int>(--junctions_[hop.head].awaited == 0);
        if (!is_busy) continue;
        junctions_[hop.head].has_traffic = true;
        add(own, &traffic_[hop.head * steps], steps);
        add(own, loads + hop.arc * steps, steps);
      }
      if (is_busy) std::fill_n(own, steps, 0.0);
    }
    return is_cut_off;
  }

  static void add(const double* from, double* to, std::int64_t count) {
#pragma omp simd
    for (std::int64_t index = 0; index < count; ++index) to[index] += from[index];
  }

 private:
  struct Hop {
    std::int32_t arc;
    std::int32_t head;
  };

  struct Junction {
    std::int32_t first_hop;
    std::int32_t ways;
    std::int32_t awaited;  ///< Hops into it whose traffic has not come yet.
    bool has_traffic;
  };

  std::vector<double> distances_;
  std::vector<int> hops_to_exit_;
  std::vector<Hop> hops_;
  std::vector<Junction> junctions_;
  std::vector<std::int32_t> ready_;
  std::vector<double> traffic_;
};

class CpuPaths final : public PathKernels {
 public:
  explicit CpuPaths(const Engine& engine) : engine_(engine) {}

  [[nodiscard]] Crews crews_for(const PathGraph& graph, int steps) const override {
    const std::int64_t nodes = graph.nodes;
    const std::int64_t arcs = graph.arc_count;
    // Enough to balance many threads, but fewer where their sums would take much memory.
    const int most = arcs * steps < 1 << 18 ? 128 : 32;
    const std::int64_t bytes = 36 * nodes + 24 * arcs + 8 * (nodes + arcs) * steps;
    if (!can_bundle(graph, steps)) return {most, bytes};
    return {most, bytes + PathBundle::bytes_per_node * nodes + 24 * arcs, bundle_size};
  }

  void find_distances(const PathGraph& graph, const std::int32_t* destinations, int count,
                      int crews, double* distances) override {
    share_out(crews, std::int64_t{count} * graph.arc_count, [&](Worker& worker, int crew) {
      for (std::int64_t row = crew; row < count; row += crews) {
        worker.search.run(graph, {destinations + row, 1}, distances + row * graph.nodes);
      }
    });
  }

  void load(const PathGraph& graph, const TripBatch& trips, int crews, double* loads,
            std::uint8_t* is_cut_off) override {
    const std::int64_t size = std::int64_t{graph.arc_count} * trips.steps;

    const bool is_bundled =
        can_bundle(graph, trips.steps) && trips.destinations >= least_bundles * bundle_size;
    const int at_once = is_bundled ? bundle_size : 1;
    crews = std::min(crews, static_cast<int>(ceil_div(trips.destinations, at_once)));
    double* sums = sums_.reserve(std::max<std::int64_t>(crews * size, 1));
    share_out(crews, trips.destinations * size, [&](Worker& worker, int crew) {
      double* own = sums + crew * size;
      std::fill_n(own, size, 0.0);
      for (int first = crew * at_once; first < trips.destinations; first += crews * at_once) {
        const TripBatch some{trips.inbound + first, std::min(at_once, trips.destinations - first),
                             trips.origins, trips.amounts, trips.steps};
        if (is_bundled &&
            worker.bundle.load(*engine_.set->bundles, graph, some, own, is_cut_off + first))
          continue;
        for (int index = first; index < first + some.destinations; ++index) {
          const Inbound& inbound = trips.inbound[index];
          worker.find_next_hops(graph, inbound.destination);
          is_cut_off[index] = trips.steps == 1 ? worker.send<true>(trips, inbound, own)
                                               : worker.send<false>(trips, inbound, own);
        }
      }
    });
    constexpr std::int64_t grain = 256;
    parallel_ranges(engine_.threads, size, grain, [&](std::int64_t begin, std::int64_t end) {
      for (int crew = 0; crew < crews; ++crew) {
        Worker::add(sums + crew * size + begin, loads + begin, end - begin);
      }
    });
  }

 private:
  /// Beyond this size a bundle's lanes fit no cache. Several steps fill the vectors themselves.
  static bool can_bundle(const PathGraph& graph, int steps) {
    constexpr int most_nodes = 100'000;
    return steps == 1 && graph.nodes <= most_nodes;
  }

  /// Calls `task(worker, crew)` for each crew; on one thread if `work` is not worth waking others.
  template <class Task>
  void share_out(int crews, std::int64_t work, Task task) {
    constexpr std::int64_t least_work = 4000;
    const int threads = work < least_work ? 1 : std::min(engine_.threads, crews);
    workers_.resize(threads);
    std::atomic<int> next = 0;
    parallel_for(threads, threads, [&](std::int64_t thread) {
      for (int crew = next++; crew < crews; crew = next++) task(workers_[thread], crew);
    });
  }

  Engine engine_;
  std::vector<Worker> workers_;
  Scratch<double> sums_;
};

}  // namespace

std::shared_ptr<PathKernels> make_cpu_paths(const Engine& engine) {
  return std::make_shared<CpuPaths>(engine);
}

}  // namespace gapless
