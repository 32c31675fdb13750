#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <unordered_set>

#include "core/arithmetic.hpp"
#include "kernels/buffer.hpp"
#include "kernels/device.hpp"

namespace gapless::cuda {

constexpr int warp_size = 32;
constexpr unsigned whole_warp = 0xffffffff;

/// Throws unless `status` is success.
void check(cudaError_t status);

/// Where the blocks of a kernel meet to combine their results; see reduce.cuh.
struct Meeting {
  double* parts;
  unsigned* arrivals;
};

struct Grid {
  std::int64_t blocks;
  int threads;
  std::size_t shared_bytes = 0;
};

/// Every kernel starts with this. It lets the next kernel be launched while this one runs, and
/// waits for the one before: launches cost as much as the small kernels of a step do.
__device__ inline void await_turn() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

__device__ inline std::int64_t thread_in_grid() {
  return std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

__device__ inline std::int64_t threads_in_grid() {
  return std::int64_t{gridDim.x} * blockDim.x;
}

/// Neighbours that are loaded and stored as one.
template <class T>
struct alignas(2 * sizeof(T)) Pair {
  T left, right;
};

template <class T>
__device__ Pair<T>& pair_at(T* aligned) {
  return *reinterpret_cast<Pair<T>*>(aligned);
}

/// One GPU, with one stream and a pool of memory that is reused.
class Gpu final : public Device {
 public:
  explicit Gpu(int ordinal);
  ~Gpu() override;

  [[nodiscard]] std::string name() const override;
  [[nodiscard]] bool is_host() const override { return false; }
  void* allocate(std::size_t bytes) override;
  void release(void* memory) noexcept override;
  void zero(void* memory, std::size_t bytes) override;
  void upload(void* to, const void* host, std::size_t bytes) override;
  void download(void* host, const void* from, std::size_t bytes) override;
  [[nodiscard]] std::size_t peak_bytes() const override;
  Transfers* transfers() override { return transfers_.get(); }
  const Families& families() override { return families_; }

  /// For libraries that launch kernels themselves.
  [[nodiscard]] cudaStream_t stream() const {
    select();
    return stream_.get();
  }
  [[nodiscard]] int multiprocessors() const { return multiprocessors_; }
  [[nodiscard]] std::size_t most_shared_bytes() const { return most_shared_bytes_; }
  /// Whether the code that runs here was compiled for Hopper's warpgroup instructions.
  [[nodiscard]] bool has_warpgroups() const { return compiled_for_ == 90; }

  /// For a kernel whose threads stride over `items`.
  [[nodiscard]] Grid striding(std::int64_t items, int threads = 256) const {
    return {std::min<std::int64_t>(ceil_div(items, threads), multiprocessors_ * (2048 / threads)),
            threads};
  }

  /// Memory for use within one call of a kernel interface.
  template <class T>
  T* scratch(std::int64_t count) {
    return reinterpret_cast<T*>(reserve(scratch_, count * sizeof(T)));
  }

  Meeting meeting(std::int64_t blocks);

  template <class... Parameters, class... Arguments>
  void launch(void (*kernel)(Parameters...), const Grid& grid, const Arguments&... arguments) {
    if (grid.blocks == 0) return;
    select();
    if (grid.shared_bytes > 32 << 10) allow_shared(reinterpret_cast<const void*>(kernel));
    cudaLaunchAttribute early{.id = cudaLaunchAttributeProgrammaticStreamSerialization};
    early.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t config{dim3(grid.blocks),
                                    dim3(grid.threads),
                                    grid.shared_bytes,
                                    stream_.get(),
                                    &early,
                                    compiled_for_ >= 90 ? 1U : 0U};
    check(cudaLaunchKernelEx(&config, kernel, arguments...));
  }

 private:
  template <auto Destroy>
  struct Destroyer {
    void operator()(auto* handle) const { Destroy(handle); }
  };

  void select() const { check(cudaSetDevice(ordinal_)); }
  void allow_shared(const void* kernel);
  std::byte* reserve(Buffer<std::byte>& buffer, std::size_t bytes);

  int ordinal_;
  int multiprocessors_ = 0;
  int most_shared_bytes_ = 0;
  int compiled_for_ = 0;
  std::unique_ptr<CUmemPoolHandle_st, Destroyer<cudaMemPoolDestroy>> pool_;
  std::unique_ptr<CUstream_st, Destroyer<cudaStreamDestroy>> stream_;
  std::unique_ptr<void, Destroyer<cudaFreeHost>> pinned_;
  std::unordered_set<const void*> kernels_allowed_shared_;
  Buffer<std::byte> scratch_;
  Buffer<std::byte> meeting_parts_;
  Buffer<unsigned> arrivals_;
  Families families_;
  std::unique_ptr<Transfers> transfers_;
};

}  // namespace gapless::cuda
