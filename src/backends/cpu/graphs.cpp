#include "backends/cpu/graphs.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <vector>

#include "backends/cpu/graph_routines.hpp"
#include "core/huge_pages.hpp"
#include "kernels/graphs.hpp"

namespace gapless {
namespace {

/// Owns a `SearchRoom`.
class SearchWorker {
 public:
  static std::int64_t bytes_for(const SearchPlan& plan) {
    const std::int64_t each = sizeof(LaneMarks) + sizeof(std::int32_t) + sizeof(VertexTally) +
                              (plan.counts_paths ? sizeof(Lanes) : 0);
    return each * plan.ahead.vertices + sizeof(LaneArrival) * most_arrivals(plan) +
           16 * (plan.hops + 2L);
  }

  explicit SearchWorker(const SearchPlan& plan)
      : tallies(plan.empty_tallies()),
        marks_(plan.ahead.vertices),
        level_starts_(plan.hops + 2L),
        touched_(plan.ahead.vertices + 1L) {
    const std::int64_t rows = plan.counts_paths ? plan.ahead.vertices : 1;
    Lanes* paths = paths_.reserve(rows);
    prefer_huge_pages(paths, rows * sizeof(Lanes));
    std::fill_n(paths, rows, Lanes{});
    room = {marks_.data(),          paths,           arrivals_.reserve(most_arrivals(plan)),
            level_starts_.data(),   touched_.data(), tallies.of_vertex.data(),
            tallies.pairs_at.data()};
  }

  SearchTallies tallies;
  SearchRoom room{};

 private:
  static std::int64_t most_arrivals(const SearchPlan& plan) {
    return std::min<std::int64_t>(bundle_size, plan.hops + 1L) * plan.ahead.vertices + 1;
  }

  std::vector<LaneMarks> marks_;
  std::vector<std::int64_t> level_starts_;
  std::vector<std::int32_t> touched_;
  Scratch<Lanes> paths_;
  Scratch<LaneArrival> arrivals_;
};

class CpuSearches final : public GraphSearches {
 public:
  CpuSearches(const Engine& engine, const SearchPlan& plan)
      : routines_(*engine.set->graphs),
        plan_(plan),
        workers_(std::clamp<std::int64_t>(std::min(plan.bytes / SearchWorker::bytes_for(plan),
                                                   ceil_div(plan.most_sources, bundle_size)),
                                          1, engine.threads)) {}

  [[nodiscard]] std::int64_t batch() const override { return std::ssize(workers_) * bundle_size; }

  std::vector<std::int32_t> run(std::span<const std::int32_t> sources) override {
    const std::int64_t count = std::ssize(sources);
    std::vector<std::uint8_t> fits(ceil_div(count, bundle_size));
    std::atomic<std::int64_t> next = 0;
    const auto threads = static_cast<int>(workers_.size());
    parallel_for(threads, threads, [&](std::int64_t thread) {
      std::unique_ptr<SearchWorker>& worker = workers_[thread];
      for (std::int64_t bundle = next++; bundle < std::ssize(fits); bundle = next++) {
        if (!worker) worker = std::make_unique<SearchWorker>(plan_);
        const std::int64_t first = bundle * bundle_size;
        const auto size = static_cast<int>(std::min<std::int64_t>(bundle_size, count - first));
        fits[bundle] = routines_.search(plan_, &sources[first], size, worker->room) ? 1 : 0;
      }
    });
    std::vector<std::int32_t> given_back;
    for (std::int64_t index = 0; index < count; ++index) {
      if (fits[index / bundle_size] == 0) given_back.push_back(sources[index]);
    }
    return given_back;
  }

  SearchTallies collect() override {
    SearchTallies sums = plan_.empty_tallies();
    for (const std::unique_ptr<SearchWorker>& worker : workers_) {
      if (!worker) continue;
      sums.add(worker->tallies);
      std::ranges::fill(worker->tallies.of_vertex, VertexTally{});
      std::ranges::fill(worker->tallies.pairs_at, 0);
    }
    return sums;
  }

 private:
  const GraphRoutines& routines_;
  SearchPlan plan_;
  std::vector<std::unique_ptr<SearchWorker>> workers_;
};

/// Walks both lists side by side, which is faster than looking up where they are of like length.
CommonNeighbours merge_neighbours(const GraphArcs& arcs, const CommonNeighbours* terms,
                                  const VertexPair& pair) {
  CommonNeighbours sums;
  std::int64_t left = arcs.starts[pair.source];
  std::int64_t right = arcs.starts[pair.target];
  while (left < arcs.starts[pair.source + 1] && right < arcs.starts[pair.target + 1]) {
    const std::int32_t one = arcs.heads[left];
    const std::int32_t other = arcs.heads[right];
    if (one == other) sums.add(terms[one]);
    left += static_cast<int>(one <= other);
    right += static_cast<int>(other <= one);
  }
  return sums;
}

class CpuGraphs final : public GraphKernels {
 public:
  explicit CpuGraphs(const Engine& engine) : engine_(engine) {}

  [[nodiscard]] std::int64_t least_bytes(const SearchPlan& plan) const override {
    return SearchWorker::bytes_for(plan);
  }

  std::unique_ptr<GraphSearches> open_searches(const SearchPlan& plan) override {
    return std::make_unique<CpuSearches>(engine_, plan);
  }

  void sum_heads(const GraphArcs& arcs, const double* weights, const double* values,
                 double* sums) override {
    constexpr std::int64_t arcs_per_task = 1 << 14;
    const std::int64_t tasks = 1 + arcs.starts[arcs.vertices] / arcs_per_task;
    parallel_ranges(engine_.threads, arcs.vertices, 1 + arcs.vertices / tasks,
                    [&](std::int64_t begin, std::int64_t end) {
                      for (std::int64_t vertex = begin; vertex < end; ++vertex) {
                        double sum = 0;
                        for (auto arc = arcs.starts[vertex]; arc < arcs.starts[vertex + 1]; ++arc) {
                          const double value = values[arcs.heads[arc]];
                          sum += weights == nullptr ? value : weights[arc] * value;
                        }
                        sums[vertex] = sum;
                      }
                    });
  }

  double store(std::int32_t vertices, const VertexSum& sum, double* to,
               const double* partner) override {
    constexpr std::int64_t grain = 1 << 13;
    const std::vector<double> products =
        engine_.map_ranges(vertices, grain, [=](std::int64_t begin, std::int64_t end) {
          for (std::int64_t vertex = begin; vertex < end; ++vertex) to[vertex] = sum.at(vertex);
          return std::transform_reduce(to + begin, to + end, partner + begin, 0.0);
        });
    return std::accumulate(products.begin(), products.end(), 0.0);
  }

  void find_common(const GraphArcs& arcs, const CommonNeighbours* terms, const VertexPair* pairs,
                   std::int64_t count, CommonNeighbours* sums) override {
    constexpr std::int64_t grain = 1024;
    constexpr std::int64_t like_length = 8;
    parallel_ranges(engine_.threads, count, grain, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t index = begin; index < end; ++index) {
        const VertexPair pair = pairs[index];
        const auto [few, many] = std::minmax({arcs.degree(pair.source), arcs.degree(pair.target)});
        sums[index] = many <= like_length * few ? merge_neighbours(arcs, terms, pair)
                                                : look_up_neighbours(arcs, terms, pair, 0, 1);
      }
    });
  }

 private:
  Engine engine_;
};

}  // namespace

std::shared_ptr<GraphKernels> make_cpu_graphs(const Engine& engine) {
  return std::make_shared<CpuGraphs>(engine);
}

}  // namespace gapless
