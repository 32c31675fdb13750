// Breadth-first searches from many sources, with Brandes's count of the shortest paths that pass
// through each vertex. All that they find is credited to the vertices that they reach.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/graph_arcs.hpp"

namespace gapless {

/// A sum in fixed point, which is the same in whatever order its terms come.
struct FixedSum {
  std::uint64_t whole = 0;
  std::uint64_t fraction = 0;  ///< In units of 2^-64.

  // These are inlined so that no instruction set's copy can stand in for another's.
  [[gnu::always_inline]] static constexpr FixedSum of(double value) {
    const auto floor = static_cast<std::int64_t>(value);
    const auto rest = static_cast<std::int64_t>((value - static_cast<double>(floor)) * 0x1p63);
    return {static_cast<std::uint64_t>(floor), static_cast<std::uint64_t>(rest) << 1};
  }

  [[gnu::always_inline]] constexpr void add(const FixedSum& term) {
    fraction += term.fraction;
    whole += term.whole + (fraction < term.fraction ? 1 : 0);
  }

  [[nodiscard]] constexpr double value() const {
    return static_cast<double>(whole) + static_cast<double>(fraction) * 0x1p-64;
  }
};

/// What a vertex has from the sources that reached it, itself apart.
struct VertexTally {
  FixedSum passing;  ///< The shares of shortest paths that pass through it.
  std::uint64_t distance_sum = 0;
  std::uint64_t degree_sum = 0;  ///< Of the sources.
  std::uint32_t sources = 0;
  std::uint32_t farthest = 0;
};

struct SearchTallies {
  std::vector<VertexTally> of_vertex;
  std::vector<std::uint64_t> pairs_at;  ///< For each distance up to `SearchPlan::hops`; none at 0.

  void add(const SearchTallies& other) {
    for (std::size_t vertex = 0; vertex < of_vertex.size(); ++vertex) {
      VertexTally& own = of_vertex[vertex];
      const VertexTally& term = other.of_vertex[vertex];
      own.passing.add(term.passing);
      own.distance_sum += term.distance_sum;
      own.degree_sum += term.degree_sum;
      own.sources += term.sources;
      if (term.farthest > own.farthest) own.farthest = term.farthest;
    }
    for (std::size_t hops = 0; hops < pairs_at.size(); ++hops) {
      pairs_at[hops] += other.pairs_at[hops];
    }
  }
};

struct SearchPlan {
  GraphArcs ahead;
  GraphArcs behind;  ///< The same arcs, turned round.
  std::int32_t hops = 0;
  bool counts_paths = false;  ///< Whether `VertexTally::passing` is wanted.
  bool sums_degrees = false;
  std::int64_t most_sources = 0;  ///< Between two calls of `collect`.
  std::int64_t bytes = 0;         ///< The working memory allowed.

  [[nodiscard]] SearchTallies empty_tallies() const {
    return {std::vector<VertexTally>(ahead.vertices), std::vector<std::uint64_t>(hops + 1L)};
  }
};

/// Paths are counted in this unit, so as to use a double's range on both sides of 1.
constexpr double one_path = 0x1p-960;
constexpr double too_many_paths = 0x1p960;

class GraphSearches {
 public:
  virtual ~GraphSearches() = default;

  /// So many sources keep the device busy. Every run but the last takes a multiple of it.
  [[nodiscard]] virtual std::int64_t batch() const = 0;
  /// The sources are distinct, in host memory, and best close to those beside them. Returns those
  /// that added nothing to `passing`, since they or others beside them had `too_many_paths`.
  virtual std::vector<std::int32_t> run(std::span<const std::int32_t> sources) = 0;
  /// Of the runs since the last call.
  virtual SearchTallies collect() = 0;
};

}  // namespace gapless
