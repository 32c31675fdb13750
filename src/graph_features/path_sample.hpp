#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "graph_features/searcher.hpp"

namespace gapless {

/// Of the paths from each vertex to the others that it reaches.
struct PathTotals {
  std::vector<double> passing;  ///< Of all paths, by the vertices that they pass.
  std::vector<double> reached;
  std::vector<double> distance_sums;
  std::vector<double> degree_sums;
  std::vector<double> farthest;
  std::vector<double> pairs_at;  ///< For each distance.
};

/// The arcs and vertices that following every path would visit, or somewhat more.
double path_work(const SimpleGraph& graph, const PathQuery& query);
/// The most `path_work` that is done rather than sampled.
double affordable_work(const SimpleGraph& graph, const GraphFeatureOptions& options);

/// Follows all paths if that is affordable. Else it does so in small components, and follows the
/// paths to a random sample of the other vertices, in groups whose differences show the error.
class PathSample {
 public:
  PathSample(const GraphJob& job, const PathQuery& query);

  /// 0 if the totals are exact.
  [[nodiscard]] std::int64_t size() const { return size_; }
  [[nodiscard]] int groups() const { return static_cast<int>(groups_.size()); }
  /// What the jackknife multiplies its sum of squares by.
  [[nodiscard]] double variance_factor() const;
  [[nodiscard]] PathTotals totals(std::optional<int> without_group = {}) const;

 private:
  struct Share {
    float passing;
    float reached;
    float distance_sum;
    float degree_sum;
  };

  struct Group {
    std::int64_t size;
    std::vector<Share> of_vertex;
    std::vector<std::uint64_t> pairs_at;
  };

  void add_group(std::int64_t size, SearchTallies tallies);
  void search_from_seldom_met(const GraphJob& job, const PathQuery& query,
                              std::span<const std::int32_t> population);

  SearchTallies certain_;  ///< Known without a sample, but for `farthest`, which is a bound.
  std::vector<Group> groups_;
  std::int64_t population_ = 0;
  std::int64_t size_ = 0;
};

}  // namespace gapless
