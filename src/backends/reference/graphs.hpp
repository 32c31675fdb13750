#pragma once

#include "kernels/graphs.hpp"

namespace gapless {

/// Its searches count paths without limit, so they also take the sources that others give back.
class ReferenceGraphs final : public GraphKernels {
 public:
  [[nodiscard]] std::int64_t least_bytes(const SearchPlan& plan) const override;
  std::unique_ptr<GraphSearches> open_searches(const SearchPlan& plan) override;
  void sum_heads(const GraphArcs& arcs, const double* weights, const double* values,
                 double* sums) override;
  double store(std::int32_t vertices, const VertexSum& sum, double* to,
               const double* partner) override;
  void find_common(const GraphArcs& arcs, const CommonNeighbours* terms, const VertexPair* pairs,
                   std::int64_t count, CommonNeighbours* sums) override;
};

}  // namespace gapless
