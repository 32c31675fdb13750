// Kernels for the features of graphs: searches, the steps of iterations, and common neighbours.
#pragma once

#include <cmath>
#include <cstdint>
#include <memory>

#include "gapless/graph_features.hpp"
#include "kernels/graph_search.hpp"

namespace gapless {

/// `factor * values + other_factor * others + constant`, at each vertex.
struct VertexSum {
  double factor = 0;
  const double* values = nullptr;
  double other_factor = 0;
  const double* others = nullptr;
  double constant = 0;

  [[nodiscard]] constexpr double at(std::int64_t vertex) const {
    return (values == nullptr ? 0 : factor * values[vertex]) +
           (others == nullptr ? 0 : other_factor * others[vertex]) + constant;
  }
};

/// Sums over the common neighbours of two vertices.
struct CommonNeighbours {
  double count = 0;
  double adamic_adar = 0;
  double resource_allocation = 0;

  /// What a vertex adds. One of degree 1 is common only to a vertex and itself.
  static CommonNeighbours term_of(std::int64_t degree) {
    const auto size = static_cast<double>(degree);
    return {1, degree > 1 ? 1 / std::log(size) : 0, degree > 0 ? 1 / size : 0};
  }

  constexpr void add(const CommonNeighbours& term) {
    count += term.count;
    adamic_adar += term.adamic_adar;
    resource_allocation += term.resource_allocation;
  }
};

/// Looks up every `stride`th neighbour of the pair's smaller vertex, from the `first`, among those
/// of the larger. So a hub costs its neighbours only the logarithm of its degree.
constexpr CommonNeighbours look_up_neighbours(const GraphArcs& arcs, const CommonNeighbours* terms,
                                              VertexPair pair, int first, int stride) {
  if (arcs.degree(pair.source) > arcs.degree(pair.target)) pair = {pair.target, pair.source};
  CommonNeighbours sums;
  const std::int32_t* low = arcs.heads + arcs.starts[pair.target];
  const std::int32_t* end = arcs.heads + arcs.starts[pair.target + 1];
  for (auto arc = arcs.starts[pair.source] + first; arc < arcs.starts[pair.source + 1];
       arc += stride) {
    const std::int32_t wanted = arcs.heads[arc];
    for (std::int64_t left = end - low; left > 1; left -= left / 2) {
      low += low[left / 2] <= wanted ? left / 2 : 0;
    }
    if (*low == wanted) sums.add(terms[wanted]);
  }
  return sums;
}

class GraphKernels {
 public:
  virtual ~GraphKernels() = default;

  /// The least `SearchPlan::bytes` that will do.
  [[nodiscard]] virtual std::int64_t least_bytes(const SearchPlan& plan) const = 0;
  virtual std::unique_ptr<GraphSearches> open_searches(const SearchPlan& plan) = 0;

  /// For each vertex, the sum of `values` at its heads. `weights` is null, or has one for each arc.
  virtual void sum_heads(const GraphArcs& arcs, const double* weights, const double* values,
                         double* sums) = 0;
  /// Stores `sum` in `to`, which may be one of its terms. Returns its inner product with `partner`,
  /// which may be `to`.
  virtual double store(std::int32_t vertices, const VertexSum& sum, double* to,
                       const double* partner) = 0;

  /// The arcs go both ways, and `terms` has one for each vertex.
  virtual void find_common(const GraphArcs& arcs, const CommonNeighbours* terms,
                           const VertexPair* pairs, std::int64_t count, CommonNeighbours* sums) = 0;
};

}  // namespace gapless
