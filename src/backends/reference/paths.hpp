#pragma once

#include "kernels/paths.hpp"

namespace gapless {

class ReferencePaths final : public PathKernels {
 public:
  [[nodiscard]] Crews crews_for(const PathGraph& graph, int steps) const override;
  void find_distances(const PathGraph& graph, const std::int32_t* destinations, int count,
                      int crews, double* distances) override;
  void load(const PathGraph& graph, const TripBatch& trips, int crews, double* loads,
            std::uint8_t* is_cut_off) override;
};

}  // namespace gapless
