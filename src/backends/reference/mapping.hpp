#pragma once

#include "kernels/mapping.hpp"

namespace gapless {

class ReferenceMapping : public MappingKernels {
 public:
  void scatter(const RuleList& rules, const Reduction& reduction, bool is_racy,
               MappingFaults* faults) override;
  void gather(const SortedRules& rules, const Reduction& reduction) override;
  /// Few workers, so that small tests reach every part of a plan.
  [[nodiscard]] TileLimits tile_limits() const override { return {12, 96 << 10}; }
  void fold_tiles(const Tiles& tiles, const Reduction& reduction) override;
  void finish(const Finish& finish) override;

 protected:
  /// Of the places of all vectors, end to end. Returns what `MappingFaults::overflowed` is to be.
  static std::int32_t finish_range(const Finish& finish, std::int64_t begin, std::int64_t end);
};

}  // namespace gapless
