#include "backends/cuda/gpu.cuh"

#include <atomic>
#include <chrono>
#include <cstring>
#include <limits>
#include <string>

#include "backends/cuda/arrays.cuh"
#include "backends/cuda/frames.cuh"
#include "backends/cuda/graphs.cuh"
#include "backends/cuda/hashed.cuh"
#include "backends/cuda/low_rank.cuh"
#include "backends/cuda/mapping.cuh"
#include "backends/cuda/paths.cuh"
#include "backends/cuda/pattern.cuh"
#include "backends/cuda/pursuit.cuh"
#include "backends/cuda/robust.cuh"
#include "backends/cuda/spmv.cuh"
#include "backends/cuda/tensor.cuh"
#include "backends/cuda/transfers.cuh"
#include "backends/cuda_library.hpp"
#include "gapless/error.hpp"

namespace gapless::cuda {
namespace {

constexpr int oldest_capability = 80;

// A kernel, unlike cudaMemset, can be launched while the one before it still runs.
template <class Word>
__global__ void zero_words(Word* words, std::int64_t count) {
  await_turn();
  for (auto index = thread_in_grid(); index < count; index += threads_in_grid()) words[index] = {};
}

/// In host memory that the GPU can write.
struct Mailbox {
  char bytes[64];
  unsigned is_full;
};

__global__ void post(Mailbox* mailbox, const char* from, std::size_t bytes) {
  await_turn();
  if (threadIdx.x < bytes) mailbox->bytes[threadIdx.x] = from[threadIdx.x];
  __syncthreads();
  if (threadIdx.x > 0) return;
  __threadfence_system();
  *static_cast<volatile unsigned*>(&mailbox->is_full) = 1;
}

std::vector<GpuInfo> list_gpus() {
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    throw Error(ErrorKind::bad_option,
                status == cudaErrorInsufficientDriver
                    ? "there is no NVIDIA driver, or it is older than CUDA " +
                          std::to_string(CUDART_VERSION / 1000)
                    : cudaGetErrorString(status));
  }
  std::vector<GpuInfo> gpus;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, ordinal));
    const int capability = 10 * properties.major + properties.minor;
    if (capability < oldest_capability) continue;
    gpus.push_back({ordinal, properties.name, static_cast<std::int64_t>(properties.totalGlobalMem),
                    capability});
  }
  if (gpus.empty()) throw Error(ErrorKind::bad_option, "no GPU has compute capability 8.0 or more");
  return gpus;
}

std::unique_ptr<Device> open(int ordinal) {
  return std::make_unique<Gpu>(ordinal);
}

}  // namespace

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Clears it, where it can be cleared.
  throw Error(ErrorKind::system,
              status == cudaErrorMemoryAllocation
                  ? "the GPU is out of memory; free some, or use --device cpu"
                  : std::string("the GPU failed: ") + cudaGetErrorString(status));
}

Gpu::Gpu(int ordinal) : ordinal_(ordinal) {
  select();
  check(cudaDeviceGetAttribute(&multiprocessors_, cudaDevAttrMultiProcessorCount, ordinal));
  check(cudaDeviceGetAttribute(&most_shared_bytes_, cudaDevAttrMaxSharedMemoryPerBlockOptin,
                               ordinal));
  cudaFuncAttributes compiled{};
  check(cudaFuncGetAttributes(&compiled, zero_words<uint4>));
  compiled_for_ = compiled.ptxVersion;

  cudaMemPoolProps properties{.allocType = cudaMemAllocationTypePinned,
                              .location = {cudaMemLocationTypeDevice, ordinal}};
  cudaMemPool_t pool = nullptr;
  check(cudaMemPoolCreate(&pool, &properties));
  pool_.reset(pool);
  std::uint64_t keep_all = std::numeric_limits<std::uint64_t>::max();
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_all));

  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  stream_.reset(stream);
  void* pinned = nullptr;
  check(cudaMallocHost(&pinned, sizeof(Mailbox)));
  pinned_.reset(pinned);

  arrivals_ = Buffer<unsigned>(*this, 1);
  arrivals_.zero();
  transfers_ = make_transfers(ordinal, stream);
  families_.low_rank_float = make_low_rank<float>(*this);
  families_.low_rank_double = make_low_rank<double>(*this);
  families_.arrays = make_arrays(*this);
  families_.frames = make_frames(*this);
  families_.graphs = make_graphs(*this);
  families_.products = make_products(*this);
  families_.hashed = make_hashed(*this);
  families_.mapping = make_mapping(*this);
  families_.paths = make_paths(*this);
  families_.patterns = std::make_shared<GpuPatterns>(*this);
  families_.robust = make_robust(*this);
  families_.pursuit = make_pursuit(*this);
  families_.tensors = make_tensors(*this);
}

Gpu::~Gpu() {
  arrivals_ = {};
  meeting_parts_ = {};
  scratch_ = {};
  cudaStreamSynchronize(stream_.get());
}

std::string Gpu::name() const {
  return "cuda:" + std::to_string(ordinal_);
}

void* Gpu::allocate(std::size_t bytes) {
  select();
  void* memory = nullptr;
  check(cudaMallocFromPoolAsync(&memory, std::max<std::size_t>(bytes, 1), pool_.get(),
                                stream_.get()));
  return memory;
}

void Gpu::release(void* memory) noexcept {
  cudaFreeAsync(memory, stream_.get());
}

void Gpu::zero(void* memory, std::size_t bytes) {
  if ((reinterpret_cast<std::uintptr_t>(memory) | bytes) % sizeof(uint4) == 0) {
    const auto count = static_cast<std::int64_t>(bytes / sizeof(uint4));
    launch(zero_words<uint4>, striding(count), static_cast<uint4*>(memory), count);
  } else {
    const auto count = static_cast<std::int64_t>(bytes);
    launch(zero_words<char>, striding(count), static_cast<char*>(memory), count);
  }
}

void Gpu::upload(void* to, const void* host, std::size_t bytes) {
  select();
  check(cudaMemcpyAsync(to, host, bytes, cudaMemcpyHostToDevice, stream_.get()));
  check(cudaStreamSynchronize(stream_.get()));
}

void Gpu::download(void* host, const void* from, std::size_t bytes) {
  if (bytes == 0) return;
  select();
  if (bytes > sizeof(Mailbox::bytes)) {
    check(cudaMemcpyAsync(host, from, bytes, cudaMemcpyDeviceToHost, stream_.get()));
    check(cudaStreamSynchronize(stream_.get()));
    return;
  }
  // A step's totals come back soonest when a kernel writes them and the host watches for them.
  auto* mailbox = static_cast<Mailbox*>(pinned_.get());
  const std::atomic_ref is_full(mailbox->is_full);
  is_full = 0;
  launch(post, {1, sizeof(Mailbox::bytes)}, mailbox, static_cast<const char*>(from), bytes);
  const auto until = std::chrono::steady_clock::now() + std::chrono::milliseconds(1);
  while (is_full == 0 && std::chrono::steady_clock::now() < until) {
  }
  if (is_full == 0) check(cudaStreamSynchronize(stream_.get()));
  std::memcpy(host, mailbox->bytes, bytes);
}

std::size_t Gpu::peak_bytes() const {
  std::uint64_t bytes = 0;
  check(cudaMemPoolGetAttribute(pool_.get(), cudaMemPoolAttrUsedMemHigh, &bytes));
  return bytes;
}

Meeting Gpu::meeting(std::int64_t blocks) {
  constexpr int most_values = 2;
  return {reinterpret_cast<double*>(reserve(meeting_parts_, blocks * most_values * sizeof(double))),
          arrivals_.data()};
}

void Gpu::allow_shared(const void* kernel) {
  if (!kernels_allowed_shared_.insert(kernel).second) return;
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel));
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             most_shared_bytes_ - static_cast<int>(attributes.sharedSizeBytes)));
}

std::byte* Gpu::reserve(Buffer<std::byte>& buffer, std::size_t bytes) {
  if (buffer.size() < static_cast<std::int64_t>(bytes)) {
    buffer = {};
    buffer = Buffer<std::byte>(*this, bytes);
  }
  return buffer.data();
}

}  // namespace gapless::cuda

const gapless::CudaLibrary* gapless_cuda_library() {
  static const gapless::CudaLibrary library{GAPLESS_VERSION, gapless::cuda::list_gpus,
                                            gapless::cuda::open};
  return &library;
}
