#pragma once

#include "graph_features/graph_job.hpp"

namespace gapless {

/// All that comes of common neighbours: the scores of pairs, clustering and contribution.
void find_link_features(GraphJob& job);

}  // namespace gapless
