#pragma once

#include <span>
#include <vector>

#include "backends/cpu/bundle_routines.hpp"
#include "backends/cpu/path_search.hpp"
#include "kernels/paths.hpp"

namespace gapless {

/// Serves up to `bundle_size` destinations at once, for one time step. Paths to destinations that
/// lie close together mostly run the same way, so one order of the nodes nearly suits them all:
/// that of a single search from all of them. Where it does not, nodes are visited again.
class PathBundle {
 public:
  static constexpr std::int64_t bytes_per_node = 2 * sizeof(Lanes) + 32;

  /// As `PathKernels::load`. If the order suits so badly that it would be quicker to take one
  /// destination at a time, it returns false and leaves `loads` as they were.
  bool load(const BundleRoutines& routines, const PathGraph& graph, const TripBatch& trips,
            double* loads, std::uint8_t* is_cut_off);

 private:
  void rank_nodes(const PathGraph& graph, std::span<const Inbound> inbound);
  void put_on_agenda(std::int32_t node);
  void untie_knots(const PathGraph& graph, std::span<const Inbound> inbound);
  void count_ways(const PathGraph& graph);

  PathSearch search_;
  std::vector<double> nearest_;
  std::vector<std::int32_t> node_at_;
  std::vector<std::int32_t> rank_of_;
  std::vector<std::uint64_t> is_due_;

  std::vector<Lanes> values_;  ///< Distances, and later what each node has sent.
  std::vector<Lanes> waiting_;
  std::vector<LaneSet> passable_;
  std::vector<LaneSet> next_hops_;
  std::vector<LaneSet> has_way_;
  std::vector<LaneSet> splits_;

  struct KnotArc {
    std::int32_t arc;
    LaneSet cheapest;
  };
  std::vector<KnotArc> knot_arcs_;
};

}  // namespace gapless
