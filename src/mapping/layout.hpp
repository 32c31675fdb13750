// The forms that the rules of one stage can take on a device.
#pragma once

#include <memory>

#include "kernels/buffer.hpp"
#include "kernels/mapping.hpp"

namespace gapless {

class Layout {
 public:
  virtual ~Layout() = default;

  virtual void reduce(const Reduction& reduction) = 0;
  /// The most totals that `reduce` allocates for one vector.
  [[nodiscard]] virtual std::int64_t partials() const = 0;
};

std::unique_ptr<Layout> list_rules(Device& device, const Rules& rules, bool is_racy,
                                   MappingFaults* faults);

/// Rules that are sorted by target, with long rows cut into pieces.
class SortedLayout final : public Layout {
 public:
  SortedLayout(Device& device, int threads, const Rules& rules);

  void reduce(const Reduction& reduction) override { reduce(reduction, nullptr, 0); }
  /// With `partials`, which are totals, in place of the batch's values.
  void reduce(const Reduction& reduction, const void* partials, std::int64_t partials_per_vector);
  [[nodiscard]] std::int64_t partials() const override;

 private:
  /// Each pass but the last leaves a total for each piece, which the next one reads.
  struct Pass {
    Buffer<std::int64_t> starts;
    int lanes;
  };

  void cut_into_passes(std::vector<std::int64_t> starts);

  Device& device_;
  Buffer<std::int32_t> from_;
  Buffer<double> weights_;
  std::vector<Pass> passes_;
};

/// Null if the rules cannot be tiled, or only so that more than `most_runs` totals are left.
std::unique_ptr<Layout> tile_rules(Device& device, int threads, const Rules& rules, ValueType type,
                                   std::int64_t most_runs);

}  // namespace gapless
