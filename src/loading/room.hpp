#pragma once

#include <cstdint>

#include "gapless/context.hpp"
#include "loading/device_graph.hpp"

namespace gapless {

/// How a call's working memory is spent.
struct PathRoom {
  int steps = 0;            ///< That are loaded at once.
  int crews = 0;            ///< At most.
  int bundle = 1;           ///< As in `Crews`.
  std::int64_t pieces = 0;  ///< In a batch.
};

/// What is worked through in batches: trips, or rows of distances.
struct Pieces {
  std::int64_t least = 1;  ///< That a batch must be able to hold.
  std::int64_t bytes = 0;
  std::int64_t bytes_per_step = 0;
  std::int64_t batch_bytes = 64 << 20;  ///< The most that are of use.
};

/// Up to `steps` at once; 0 is for distances alone. Throws if `context.memory` is too little.
PathRoom plan_paths(const Context& context, const DeviceGraph& graph, std::int64_t steps,
                    const Pieces& pieces);

}  // namespace gapless
