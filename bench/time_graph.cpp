// Times features of an undirected graph, from its edges in host memory to values in host memory.
//
//   gapless_time_graph EDGES cpu|cuda THREADS RUNS VALUES [FEATURE...]
//
// EDGES holds pairs of 32-bit integers. Prints one JSON object, and leaves each feature of the
// vertices in VALUES, as doubles, for the caller to check.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <fstream>

#include "backends/open_device.hpp"
#include "core/require.hpp"
#include "graph_features/features_on.hpp"
#include "program.hpp"
#include "seconds_of.hpp"

namespace gapless {

void run(const std::vector<std::string>& arguments) {
  require_option(arguments.size() >= 5, "run this through bench/run.py");
  EdgeList graph;
  std::ifstream edges(arguments[0], std::ios::binary);
  for (VertexPair edge; edges.read(reinterpret_cast<char*>(&edge), sizeof edge);) {
    graph.edges.push_back(edge);
    graph.vertices = std::max<std::int64_t>({graph.vertices, edge.source + 1, edge.target + 1});
  }
  const Context context{.device = arguments[1] == "cuda" ? DeviceKind::cuda : DeviceKind::cpu,
                        .threads = std::stoi(arguments[2])};
  const GraphFeatureOptions options{.only{arguments.begin() + 5, arguments.end()}};
  const auto device = open_device(context, 0);

  GraphFeatures found;
  const std::vector<double> seconds = seconds_of(std::stoi(arguments[3]), [&] {
    found = graph_features_on(device.get(), context, options, graph);
  });
  std::ofstream values(arguments[4], std::ios::binary);
  for (const FeatureList& list : found.vertices) {
    values.write(reinterpret_cast<const char*>(list.values.data()),
                 static_cast<std::streamsize>(list.values.size() * sizeof(double)));
  }
  fmt::print("{{\"seconds\": {::.5f}, \"samples\": {}}}\n", seconds, found.samples);
}

}  // namespace gapless
