#pragma once

#include "graph_features/graph_job.hpp"

namespace gapless {

/// The arithmetic of `find_path_features` that a GPU would take off the CPU.
double path_operations(const SimpleGraph& graph, const GraphFeatureOptions& options,
                       const ChosenFeatures& wanted);

/// All that comes of shortest paths: betweenness, closeness, eccentricity and their kin.
void find_path_features(GraphJob& job);

}  // namespace gapless
