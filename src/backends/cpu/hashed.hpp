#pragma once

#include "backends/cpu/engine.hpp"
#include "backends/reference/hashed.hpp"

namespace gapless {

/// Hashing and merging cost a few operations a row, and stay the reference's.
class CpuHashed final : public ReferenceHashed {
 public:
  explicit CpuHashed(const Engine& engine) : engine_(engine) {}

  void project(const RowProjection& projection) override;
  void descend(const Epoch& epoch) override;
  void measure(const Epoch& epoch, double* slice_losses) override;

 private:
  void descend_singly(const Epoch& epoch, int part) const;
  void descend_in_batches(const Epoch& epoch, int part) const;

  Engine engine_;
};

}  // namespace gapless
