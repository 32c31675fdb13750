#pragma once

#include <memory>

#include "backends/cuda/gpu.cuh"
#include "kernels/low_rank.hpp"

namespace gapless::cuda {

template <class T>
std::unique_ptr<LowRankKernels<T>> make_low_rank(Gpu& gpu);

template <class T>
std::unique_ptr<ShardKernels<T>> open_shard(Gpu& gpu, const DenseCells<T>& cells);
template <class T>
std::unique_ptr<ShardKernels<T>> open_shard(Gpu& gpu, const SparseCells<T>& cells);

/// See the members of `LowRankKernels` with the same names.
template <class T>
void invert(Gpu& gpu, const double* gram, int width, const Unknowns& unknowns, T* inverse);
template <class T>
void step_exactly(Gpu& gpu, const Descent<T>& descent, T* matrices, StepTotals* totals);

}  // namespace gapless::cuda
