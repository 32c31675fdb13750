// Graphs, and pairs of their vertices, from files.
#pragma once

#include <string>
#include <vector>

#include "gapless/feature_files.hpp"
#include "io/input.hpp"
#include "network_io/graph.hpp"

namespace gapless {

/// A header such as "row,column" or "user,item" makes it a matrix, unless a graph is asked for.
StructureFile read_edge_list(const Context& context, const Input& input,
                             const StructureOptions& options);

/// Vertices go by their labels where they have any, as in a network.
StructureFile structure_of(const Graph& graph, std::string format, bool is_directed);

/// `names` are empty where the vertices are numbered from 1.
std::vector<VertexPair> read_vertex_pairs(const Context& context, const std::string& path,
                                          std::int64_t vertices,
                                          const std::vector<std::string>& names);

}  // namespace gapless
