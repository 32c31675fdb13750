#include "backends/cuda_library.hpp"

#include "core/modules.hpp"

namespace gapless {

const CudaLibrary& load_cuda_library() {
  return *static_cast<const CudaLibrary*>(
      load_module({"the CUDA back end", "libgapless_cuda.so", "gapless_cuda_library", "nvcc 13"}));
}

}  // namespace gapless
