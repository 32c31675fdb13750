#pragma once

#include "backends/cpu/engine.hpp"
#include "backends/reference/mapping.hpp"

namespace gapless {

/// Sorted and tiled rules gain nothing on a CPU, and stay the reference's.
class CpuMapping final : public ReferenceMapping {
 public:
  explicit CpuMapping(int threads) : threads_(threads) {}

  void scatter(const RuleList& rules, const Reduction& reduction, bool is_racy,
               MappingFaults* faults) override;
  void finish(const Finish& finish) override;

 private:
  int threads_;
  Scratch<std::byte> private_totals_;
};

}  // namespace gapless
