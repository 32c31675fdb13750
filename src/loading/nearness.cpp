// Cuts the network in two again and again, each time across its longest extent: by the order in
// which a breadth-first search from one end of a region meets its nodes.
#include "loading/nearness.hpp"

#include <algorithm>
#include <numeric>

#include "core/arithmetic.hpp"

namespace gapless {
namespace {

class Bisection {
 public:
  Bisection(const PathGraph& graph, std::span<const std::int32_t> nodes, int bundle)
      : graph_(graph),
        bundle_(bundle),
        place_of_(graph.nodes, unwanted),
        is_open_(graph.nodes),
        met_(graph.nodes + 1) {
    for (std::int32_t place = 0; place < std::ssize(nodes); ++place)
      place_of_[nodes[place]] = place;
  }

  /// `wanted` of the region's nodes have a place.
  void cut(std::span<std::int32_t> region, std::int64_t wanted) {
    if (wanted <= bundle_) {
      for (const std::int32_t node : region) {
        if (place_of_[node] != unwanted) order.push_back(place_of_[node]);
      }
      return;
    }
    search(region);
    std::ranges::reverse(region);
    search(region);
    const std::int64_t first_wanted = ceil_div(wanted, bundle_) / 2 * bundle_;
    std::size_t size = 0;
    for (std::int64_t found = 0; found < first_wanted; ++size) {
      found += place_of_[region[size]] != unwanted ? 1 : 0;
    }
    cut(region.first(size), first_wanted);
    cut(region.subspan(size), wanted - first_wanted);
  }

  std::vector<std::int32_t> order;

 private:
  static constexpr std::int32_t unwanted = -1;

  /// Sorts a region by hops from its first node, along arcs in either direction.
  void search(std::span<std::int32_t> region) {
    for (const std::int32_t node : region) is_open_[node] = 1;
    std::size_t count = 0;
    const auto meet = [&](std::int32_t node) {
      met_[count] = node;
      count += is_open_[node];
      is_open_[node] = 0;
    };
    std::size_t taken = 0;
    for (const std::int32_t start : region) {
      for (meet(start); taken < count; ++taken) {
        const std::int32_t node = met_[taken];
        for (auto arc = graph_.arc_starts[node]; arc < graph_.arc_starts[node + 1]; ++arc) {
          meet(graph_.arcs[arc].head);
        }
        for (auto arc = graph_.inlet_starts[node]; arc < graph_.inlet_starts[node + 1]; ++arc) {
          meet(graph_.inlets[arc].tail);
        }
      }
    }
    std::copy_n(met_.begin(), count, region.begin());
  }

  const PathGraph& graph_;
  int bundle_;
  std::vector<std::int32_t> place_of_;
  std::vector<std::int32_t> is_open_;
  std::vector<std::int32_t> met_;
};

}  // namespace

std::vector<std::int32_t> order_by_nearness(const PathGraph& graph,
                                            std::span<const std::int32_t> nodes, int bundle) {
  std::vector<std::int32_t> all(graph.nodes);
  std::iota(all.begin(), all.end(), 0);
  Bisection bisection(graph, nodes, bundle);
  bisection.cut(all, std::ssize(nodes));
  return std::move(bisection.order);
}

}  // namespace gapless
