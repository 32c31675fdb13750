// The inner loops of searches from a bundle of sources, which take one lane each of every vector.
// As in routines.hpp, there is no inline code.
#pragma once

#include <cstdint>

#include "backends/cpu/bundle_routines.hpp"
#include "kernels/graph_search.hpp"

namespace gapless {

/// The lanes whose searches come to a vertex at one distance.
struct LaneArrival {
  std::int32_t vertex;
  LaneSet lanes;
};

struct LaneMarks {
  LaneSet seen;   ///< At the distances that are done.
  LaneSet level;  ///< At the distance in hand.
};

/// One thread's memory. `marks` and `paths` are all zero between bundles.
struct SearchRoom {
  LaneMarks* marks;
  Lanes* paths;
  LaneArrival* arrivals;       ///< By distance, with one place to spare.
  std::int64_t* level_starts;  ///< In `arrivals`.
  std::int32_t* touched;       ///< With one place to spare.
  VertexTally* tallies;
  std::uint64_t* pairs_at;
};

struct GraphRoutines {
  /// From at most `bundle_size` sources. Returns false if there were `too_many_paths`.
  bool (*search)(const SearchPlan& plan, const std::int32_t* sources, int count,
                 const SearchRoom& room);
};

}  // namespace gapless
