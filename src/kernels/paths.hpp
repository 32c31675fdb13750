// Kernels that find the cheapest paths to many destinations, and send traffic along them. No path
// is ever stored: all traffic to one destination is passed from node to node at once.
#pragma once

#include <cstdint>

#include "kernels/path_graph.hpp"

namespace gapless {

/// A destination, and where its trips lie in `TripBatch`.
struct Inbound {
  std::int64_t first = 0;
  std::int32_t count = 0;
  std::int32_t destination = 0;
};

/// The traffic to some destinations. No origin comes twice for one of them, or is that one itself.
struct TripBatch {
  const Inbound* inbound = nullptr;
  std::int32_t destinations = 0;
  const std::int32_t* origins = nullptr;
  const double* amounts = nullptr;  ///< `steps` for each origin.
  int steps = 1;
};

/// Destinations are dealt out to crews, which work side by side. Each has its own memory and sums
/// its own loads, and these are added in order, so the number of crews decides the last digits.
struct Crews {
  int count = 0;
  std::int64_t bytes_each = 0;
  int bundle = 1;  ///< A crew is faster if each run of so many destinations lies close together.
};

/// Fewer bundles than this are spread too widely to be of use.
constexpr int least_bundles = 8;

class PathKernels {
 public:
  virtual ~PathKernels() = default;

  /// The most crews that are of use. With no steps, those of `find_distances`.
  [[nodiscard]] virtual Crews crews_for(const PathGraph& graph, int steps) const = 0;

  /// Writes a row of `graph.nodes` distances for each destination.
  virtual void find_distances(const PathGraph& graph, const std::int32_t* destinations, int count,
                              int crews, double* distances) = 0;

  /// Adds to `loads`, which has `trips.steps` for each arc. Sets `is_cut_off` of each destination
  /// to whether any of its traffic has no path.
  virtual void load(const PathGraph& graph, const TripBatch& trips, int crews, double* loads,
                    std::uint8_t* is_cut_off) = 0;
};

}  // namespace gapless
