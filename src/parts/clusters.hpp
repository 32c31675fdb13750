// The two rivals of hashing. Both return the cluster of each point, below `most`, numbered along a
// path that leads from each cluster to a near one, so that merging neighbours makes sense.
#pragma once

#include <cstdint>
#include <vector>

#include "gapless/context.hpp"
#include "gapless/matrix.hpp"

namespace gapless {

/// Lloyd's iteration from the start of k-means++.
std::vector<std::int32_t> kmeans_clusters(const Context& context, const DenseMatrix<float>& points,
                                          int most);

/// Gaussians with diagonal covariances, by expectation-maximisation from the k-means clusters.
std::vector<std::int32_t> mixture_clusters(const Context& context, const DenseMatrix<float>& points,
                                           int most);

}  // namespace gapless
