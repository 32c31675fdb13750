#pragma once

#include "gapless/context.hpp"
#include "tensor_features/itinerary.hpp"
#include "tensor_features/sorted_cells.hpp"

namespace gapless {

/// Each list pools all its families. Empty fibers and slices show only in the jumps.
struct TensorTallies {
  std::int64_t nonzeros = 0;
  tensor_steps::Tally nnz_per_fiber;
  tensor_steps::Tally nnz_per_slice;
  tensor_steps::Tally fibers_per_slice;
};

TensorTallies tally_tensor(const Context& context, Device& device, const ResidentTensor& tensor,
                           const TensorLists& wanted);

}  // namespace gapless
