// Kernels that hash rows into parts, and that descend on each part's factors.
#pragma once

#include "kernels/epoch.hpp"
#include "kernels/hashing_steps.hpp"

namespace gapless {

class HashedKernels {
 public:
  virtual ~HashedKernels() = default;

  virtual void project(const RowProjection& projection) = 0;
  virtual void hash(const RowHashing& hashing) = 0;
  virtual void merge(const BucketMerge& merge) = 0;

  /// Takes every round of every part that has a rate. All steps of a round are found from the
  /// lines as they were before it.
  virtual void descend(const Epoch& epoch) = 0;
  /// Stores the loss of each slice of each tile, for the parts that have a rate.
  virtual void measure(const Epoch& epoch, double* slice_losses) = 0;
};

}  // namespace gapless
