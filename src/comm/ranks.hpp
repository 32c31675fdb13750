#pragma once

#include <cstdint>
#include <span>

#include "kernels/device.hpp"

namespace gapless {

/// The workers that share one problem, each with its own rows. All of them make the same
/// collective calls in the same order, and all get the same bytes back.
class Ranks {
 public:
  virtual ~Ranks() = default;

  /// Replaces `values`, in the device's memory, by their sum over all ranks.
  virtual void sum(Device& device, float* values, std::int64_t count) = 0;
  virtual void sum(Device& device, double* values, std::int64_t count) = 0;
  virtual void sum_on_host(std::span<double> values) = 0;
  [[nodiscard]] virtual bool is_alone() const { return false; }
};

/// A worker that has every row.
class SingleRank final : public Ranks {
 public:
  void sum(Device& /*device*/, float* /*values*/, std::int64_t /*count*/) override {}
  void sum(Device& /*device*/, double* /*values*/, std::int64_t /*count*/) override {}
  void sum_on_host(std::span<double> /*values*/) override {}
  [[nodiscard]] bool is_alone() const override { return true; }
};

}  // namespace gapless
