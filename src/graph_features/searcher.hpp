#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "graph_features/graph_job.hpp"
#include "kernels/graph_search.hpp"

namespace gapless {

/// The paths to follow from each vertex.
struct PathQuery {
  std::string_view stage;
  std::int32_t hops = 0;
  bool ignores_direction = false;
  bool counts_paths = false;
  bool sums_degrees = false;

  [[nodiscard]] const Adjacency& along(const SimpleGraph& graph) const {
    return ignores_direction ? graph.either() : graph.out();
  }
  [[nodiscard]] const Adjacency& against(const SimpleGraph& graph) const {
    return ignores_direction ? graph.either() : graph.in();
  }
};

/// Finds the paths that lead to some vertices, and credits them to the vertices that they start
/// from or pass. So a sample of ends says something of every start.
class PathSearcher {
 public:
  /// There will be `all_ends` in all runs, and `most_ends` in one.
  PathSearcher(const GraphJob& job, const PathQuery& query, std::int64_t all_ends,
               std::int64_t most_ends);

  SearchTallies run(std::span<const std::int32_t> ends);

 private:
  /// Adds to `passing` the paths that were too many for the device.
  void count_widely(std::span<const std::int32_t> sources, SearchTallies& tallies) const;

  const GraphJob& job_;
  PathQuery query_;
  std::vector<std::int32_t> order_;  ///< The arcs are renumbered in it.
  std::vector<std::int32_t> ranks_;
  Adjacency ahead_;
  Adjacency behind_;  ///< Empty where it is the same.
  DeviceArcs device_ahead_;
  DeviceArcs device_behind_;
  SearchPlan plan_;
  std::unique_ptr<GraphSearches> searches_;
  std::int64_t all_ends_;
  std::int64_t ends_done_ = 0;
};

}  // namespace gapless
