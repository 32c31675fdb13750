#pragma once

#include <cuda_runtime.h>

#include <memory>

#include "kernels/transfers.hpp"

namespace gapless::cuda {

/// `stream` is the one that the GPU's kernels run on.
std::unique_ptr<Transfers> make_transfers(int ordinal, cudaStream_t stream);

}  // namespace gapless::cuda
