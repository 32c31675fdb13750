// NCCL is opened when it is first wanted, so that neither building nor running needs it.
#pragma once

#include <cuda_runtime.h>

#include "kernels/transfers.hpp"

namespace gapless::cuda {

bool has_nccl();
std::vector<std::byte> make_nccl_invitation();
/// On the current GPU; see `Transfers::join`.
std::unique_ptr<Fabric> join_nccl(cudaStream_t stream, std::span<const std::byte> invitation,
                                  int index, int size, std::function<void()> check_others);

}  // namespace gapless::cuda
