// Kernels that hash rows into parts, and that descend on each part's factors.
#pragma once

namespace gapless {

class HashedKernels {
 public:
  virtual ~HashedKernels() = default;
};

}  // namespace gapless
