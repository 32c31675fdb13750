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
template <class T>
void sort_into_lines(Gpu& gpu, const Triplets<T>& entries, const LineStore<T>& store);
template <class T>
void transpose(Gpu& gpu, const CompressedLines<T>& lines, const LineStore<T>& store);
template <class T>
std::unique_ptr<SgdKernel<T>> open_sgd(Gpu& gpu, const CompressedLines<T>& rows,
                                       std::int64_t columns);

/// Where each line would start if the entries, whose lines are given, were sorted.
void find_starts(Gpu& gpu, const std::int32_t* lines, std::int64_t known, std::int64_t line_count,
                 std::int64_t* starts);

/// The normal matrix of a wider line would not fit in a warp's registers.
constexpr int widest_whole_line = 80;
void step_whole_lines(Gpu& gpu, const CompressedLines<float>& lines, Lines<float> other,
                      const Descent<float>& descent, StepTotals* totals);

}  // namespace gapless::cuda
