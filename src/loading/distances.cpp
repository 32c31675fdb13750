#include "loading/distances.hpp"

#include <algorithm>

#include "core/progress.hpp"
#include "kernels/paths.hpp"
#include "loading/check_network.hpp"
#include "loading/room.hpp"

namespace gapless {

void for_distances_to(const Context& context, const DeviceGraph& graph,
                      std::span<const std::int32_t> destinations,
                      const std::function<void(std::int64_t, std::span<const double>)>& use) {
  if (destinations.empty()) return;
  Device& device = graph.device();
  const std::int64_t nodes = graph.view().nodes;
  const std::int64_t total = std::ssize(destinations);
  const PathRoom room = plan_paths(context, graph, 0, {.bytes = 8 * nodes + 4});
  const std::int64_t batch = std::min(room.pieces, total);
  const Buffer<double> found(device, batch * nodes);
  std::vector<double> copy(device.is_host() ? 0 : found.size());
  for (std::int64_t first = 0; first < total; first += batch) {
    report_progress(context, "finding paths",
                    static_cast<double>(first) / static_cast<double>(total));
    const auto count = static_cast<int>(std::min(batch, total - first));
    const Buffer<std::int32_t> wanted(device, destinations.subspan(first, count));
    device.paths().find_distances(graph.view(), wanted.data(), count, std::min(room.crews, count),
                                  found.data());
    if (!copy.empty()) device.download(copy.data(), found.data(), count * nodes * sizeof(double));
    const std::span<const double> rows(copy.empty() ? found.data() : copy.data(), count * nodes);
    for (int row = 0; row < count; ++row) use(first + row, rows.subspan(row * nodes, nodes));
  }
}

DenseMatrix<double> distances_from(const Context& context, Device& device, const Network& network,
                                   std::span<const std::int32_t> origins) {
  check_links(network, false);
  const DeviceGraph graph(device, network, {}, DeviceGraph::Direction::backward);
  DenseMatrix<double> distances{std::ssize(origins), std::ssize(network.nodes), {}};
  distances.values.reserve(distances.rows * distances.columns);
  for_distances_to(context, graph, origins, [&](std::int64_t, std::span<const double> row) {
    distances.values.insert(distances.values.end(), row.begin(), row.end());
  });
  return distances;
}

}  // namespace gapless
