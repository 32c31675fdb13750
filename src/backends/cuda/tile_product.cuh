// One block's tile of a matrix product. Slabs of both operands stream through shared memory by
// asynchronous copies, a few slabs ahead of the tensor cores.
//
// An operand has lines: the rows of the result for the first, and its columns for the second. It
// answers `address(line, depth)` with where 16 aligned bytes start, or with null for zeros.
#pragma once

#include "backends/cuda/gpu.cuh"
#include "backends/cuda/mma.cuh"

namespace gapless::cuda {

/// An operand in a plain array, which is padded with zeros to whole runs of 16 bytes.
template <class T, bool DepthIsContiguous>
struct Strided {
  static constexpr bool depth_is_contiguous = DepthIsContiguous;

  const T* data;
  std::int64_t lines;
  std::int64_t stride;

  [[nodiscard]] __device__ const T* address(std::int64_t line, std::int64_t depth) const {
    if (line >= lines) return nullptr;
    return data + (DepthIsContiguous ? line * stride + depth : depth * stride + line);
  }
};

template <class T>
using AlongLines = Strided<T, true>;
template <class T>
using AcrossLines = Strided<T, false>;

constexpr int tile_threads = 256;

/// `Size` by `Size` sums, spread over a block. Size is 32, 64 or 128.
template <class T, int Size>
class TileProduct {
  static constexpr int warp_rows = Size / 2;
  static constexpr int warp_columns = Size / 4;
  static constexpr int slab_depth = 128 / sizeof(T);
  static constexpr int slab_size = std::max(Size * (slab_depth + 4), slab_depth*(Size + 8));
  // Three stages of the largest tile would not fit in every GPU's shared memory.
  static constexpr int stages = Size == 128 ? 2 : 3;

 public:
  static constexpr Grid grid(std::int64_t blocks) {
    return {blocks, tile_threads, stages * 2 * slab_size * sizeof(T)};
  }

  __device__ TileProduct(std::int64_t top, std::int64_t left) : top_(top), left_(left) {}

  /// Adds the product over the depths from `begin` to `end`.
  template <class A, class B>
  __device__ void add(const A& a, const B& b, std::int64_t begin, std::int64_t end) {
    const int slabs = ceil_div(end - begin, slab_depth);
    const auto fetch = [&](int slab) {
      if (slab < slabs) {
        Slab<A>{stage(slab)}.fetch(a, top_, begin + slab * std::int64_t{slab_depth}, end);
        Slab<B>{stage(slab) + slab_size}.fetch(b, left_, begin + slab * std::int64_t{slab_depth},
                                               end);
      }
      asm volatile("cp.async.commit_group;" ::: "memory");
    };
    for (int slab = 0; slab < stages - 1; ++slab) fetch(slab);
    for (int slab = 0; slab < slabs; ++slab) {
      asm volatile("cp.async.wait_group %0;" ::"n"(stages - 2) : "memory");
      __syncthreads();
      fetch(slab + stages - 1);
      const Slab<A> a_slab{stage(slab)};
      const Slab<B> b_slab{stage(slab) + slab_size};
      const std::int64_t depth_left = end - begin - slab * std::int64_t{slab_depth};
      if (depth_left >= slab_depth) {
#pragma unroll
        for (int step = 0; step < slab_depth; step += 8) multiply(a_slab, b_slab, step);
      } else {
#pragma unroll 1
        for (int step = 0; step < depth_left; step += 8) multiply(a_slab, b_slab, step);
      }
    }
  }

  /// The first of this thread's sums in the result.
  [[nodiscard]] __device__ std::int64_t row() const { return top_ + first_row(); }
  [[nodiscard]] __device__ std::int64_t column() const {
    return left_ + warp_left() + 2 * quad_lane();
  }

  /// Calls `visit(rows down, columns right, sum, sum of the next column)` for this thread's sums.
  template <class Visit>
  __device__ void for_each_pair(Visit visit) {
#pragma unroll
    for (int i = 0; i < warp_rows / 8; ++i) {
#pragma unroll
      for (int j = 0; j < warp_columns / 8; ++j) {
        T* pair = sums_[i / 2][j] + i % 2 * 2;
        visit(8 * i, 8 * j, pair[0], pair[1]);
      }
    }
  }

 private:
  /// Part of an operand in shared memory, padded so that a warp reads it without bank conflicts.
  template <class Operand>
  struct Slab {
    static constexpr bool along = Operand::depth_is_contiguous;
    static constexpr int length = along ? slab_depth : Size;
    static constexpr int stride = length + (along || sizeof(T) == 8 ? 4 : 8);
    static constexpr int per_copy = 16 / sizeof(T);
    static constexpr int copies_across = length / per_copy;

    T* memory;

    __device__ void fetch(const Operand& operand, std::int64_t first_line, std::int64_t first_depth,
                          std::int64_t end) const {
      const int inner = threadIdx.x % copies_across * per_copy;
#pragma unroll
      for (int round = 0; round < Size * slab_depth / per_copy / tile_threads; ++round) {
        const int outer = threadIdx.x / copies_across + round * (tile_threads / copies_across);
        const std::int64_t depth = first_depth + (along ? inner : outer);
        const T* from =
            depth < end ? operand.address(first_line + (along ? outer : inner), depth) : nullptr;
        T* to = memory + outer * stride + inner;
        if (from == nullptr) {
          *reinterpret_cast<uint4*>(to) = {};
        } else {
          asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(
                           static_cast<unsigned>(__cvta_generic_to_shared(to))),
                       "l"(from)
                       : "memory");
        }
      }
    }

    [[nodiscard]] __device__ T at(int line, int depth) const {
      return along ? memory[line * stride + depth] : memory[depth * stride + line];
    }
  };

  __device__ static T* stage(int slab) {
    extern __shared__ uint4 slabs[];
    return reinterpret_cast<T*>(slabs) + slab % stages * 2 * slab_size;
  }

  __device__ static int quad() { return threadIdx.x % warp_size / 4; }
  __device__ static int quad_lane() { return threadIdx.x % 4; }
  __device__ static int first_row() { return threadIdx.x / warp_size / 4 * warp_rows + quad(); }
  __device__ static int warp_left() { return threadIdx.x / warp_size % 4 * warp_columns; }

  template <class A, class B>
  __device__ void multiply(const A& a_slab, const B& b_slab, int step) {
    const int depth = step + quad_lane();
    TensorInput<T> a[warp_rows / 16][4];
#pragma unroll
    for (int i = 0; i < warp_rows / 16; ++i) {
#pragma unroll
      for (int part = 0; part < 4; ++part) {
        a[i][part].set(a_slab.at(first_row() + 16 * i + part % 2 * 8, depth + part / 2 * 4));
      }
    }
#pragma unroll
    for (int j = 0; j < warp_columns / 8; ++j) {
      TensorInput<T> b[2];
      b[0].set(b_slab.at(warp_left() + 8 * j + quad(), depth));
      b[1].set(b_slab.at(warp_left() + 8 * j + quad(), depth + 4));
#pragma unroll
      for (int i = 0; i < warp_rows / 16; ++i) mma(sums_[i][j], a[i], b);
    }
  }

  std::int64_t top_;
  std::int64_t left_;
  T sums_[warp_rows / 16][warp_columns / 8][4] = {};
};

}  // namespace gapless::cuda
