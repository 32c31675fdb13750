#include "loading/device_graph.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/order_statistics.hpp"
#include "gapless/error.hpp"
#include "loading/knots.hpp"

namespace gapless {
namespace {

/// Where each node's arcs start, if they are sorted by their `end`.
std::vector<std::int32_t> starts_by(std::int32_t Arc::* end, std::span<const Arc> arcs,
                                    std::int32_t nodes) {
  std::vector<std::int32_t> starts(nodes + 1);
  for (const Arc& arc : arcs) ++starts[arc.*end + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  return starts;
}

/// The median of a sample of the costs above 0.
double typical_cost(std::span<const Arc> arcs) {
  constexpr std::size_t sample_size = 256;
  std::vector<double> costs;
  for (std::size_t index = 0; index < arcs.size(); index += arcs.size() / sample_size + 1) {
    if (arcs[index].cost > 0) costs.push_back(arcs[index].cost);
  }
  return costs.empty() ? 1 : upper_median(costs);
}

}  // namespace

DeviceGraph::DeviceGraph(Device& device, const Network& network,
                         std::span<const std::int32_t> failed, Direction direction)
    : device_(device) {
  std::vector<std::uint8_t> is_failed(network.links.size());
  for (const std::int32_t link : failed) is_failed[link] = 1;
  std::vector<Arc> listed;
  std::vector<std::int32_t> listed_links;
  for (std::int32_t index = 0; index < std::ssize(network.links); ++index) {
    const Link& link = network.links[index];
    if (is_failed[index] != 0 || link.source == link.target) continue;
    Arc& arc = listed.emplace_back(Arc{link.cost + link.fixed_cost, link.source, link.target});
    if (direction == Direction::backward) std::swap(arc.tail, arc.head);
    listed_links.push_back(index);
  }
  view_.nodes = static_cast<std::int32_t>(network.nodes.size());
  view_.arc_count = static_cast<std::int32_t>(listed.size());
  arc_starts_.host = starts_by(&Arc::tail, listed, view_.nodes);
  inlet_starts_.host = starts_by(&Arc::head, listed, view_.nodes);

  arcs_.host.resize(listed.size());
  links_.resize(listed.size());
  std::vector<std::int32_t> places = arc_starts_.host;
  for (std::int32_t index = 0; index < view_.arc_count; ++index) {
    const std::int32_t place = places[listed[index].tail]++;
    arcs_.host[place] = listed[index];
    links_[place] = listed_links[index];
  }
  inlets_.host.resize(listed.size());
  places = inlet_starts_.host;
  for (std::int32_t index = 0; index < view_.arc_count; ++index) {
    const Arc& arc = arcs_.host[index];
    inlets_.host[places[arc.head]++] = {arc.cost, arc.tail, index};
  }
  for (const Node& node : network.nodes) is_through_.host.push_back(node.is_through ? 1 : 0);

  view_.arc_starts = arc_starts_.publish(device);
  view_.inlet_starts = inlet_starts_.publish(device);
  view_.is_through = is_through_.publish(device);
  publish_costs();
}

void DeviceGraph::set_costs(std::span<const double> costs) {
  for (Inlet& inlet : inlets_.host) arcs_.host[inlet.arc].cost = inlet.cost = costs[inlet.arc];
  publish_costs();
}

void DeviceGraph::publish_costs() {
  double total = 0;  // No path costs more.
  for (const Arc& arc : arcs_.host) total += arc.cost;
  if (!std::isfinite(2 * total)) {
    throw Error(ErrorKind::bad_input,
                "the links' costs are too large to add up; check the units of costs, capacities "
                "and demand");
  }
  Knots knots = find_knots(on_host(), negligible_share(view_.nodes) * total);
  knot_of_.host = std::move(knots.knot_of);
  knotted_.host = std::move(knots.knotted);

  view_.arcs = arcs_.publish(device_);
  view_.inlets = inlets_.publish(device_);
  view_.knot_of = knot_of_.publish(device_);
  view_.knotted = knotted_.publish(device_);
  view_.knotted_count = static_cast<std::int32_t>(knotted_.host.size());
  view_.typical_cost = typical_cost(arcs_.host);
}

PathGraph DeviceGraph::on_host() const {
  return {view_.nodes,         view_.arc_count,          arcs_.host.data(), arc_starts_.host.data(),
          inlets_.host.data(), inlet_starts_.host.data()};
}

std::int64_t DeviceGraph::device_bytes() const {
  constexpr std::int64_t per_arc = sizeof(Arc) + sizeof(Inlet);
  constexpr std::int64_t per_node = 4 * sizeof(std::int32_t) + 1;
  return per_arc * view_.arc_count + per_node * (view_.nodes + 1);
}

}  // namespace gapless
