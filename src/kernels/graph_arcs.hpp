#pragma once

#include <cstdint>

namespace gapless {

/// A vertex with more arcs than this is a hub, on which a GPU sets many warps.
constexpr std::int64_t most_ordinary_degree = 256;

/// The arcs of a simple graph, in a device's memory. The heads of each vertex rise.
struct GraphArcs {
  std::int32_t vertices = 0;
  const std::int64_t* starts = nullptr;
  const std::int32_t* heads = nullptr;
  std::int32_t hub_count = 0;
  const std::int32_t* hubs = nullptr;

  [[nodiscard]] constexpr std::int64_t degree(std::int32_t vertex) const {
    return starts[vertex + 1] - starts[vertex];
  }
  [[nodiscard]] constexpr bool is_hub(std::int32_t vertex) const {
    return degree(vertex) > most_ordinary_degree;
  }
};

}  // namespace gapless
