#include "backends/cuda/hashed.cuh"

namespace gapless::cuda {

std::unique_ptr<HashedKernels> make_hashed(Gpu& /*gpu*/) {
  return std::make_unique<HashedKernels>();
}

}  // namespace gapless::cuda
