#include "backends/cuda/transfers.cuh"

#include <string_view>

#include "backends/cuda/gpu.cuh"
#include "backends/cuda/nccl.cuh"

namespace gapless::cuda {
namespace {

/// A stream of its own.
class GpuLane final : public Lane {
 public:
  explicit GpuLane(int ordinal) : ordinal_(ordinal) {
    check(cudaSetDevice(ordinal));
    check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
  }
  ~GpuLane() override { cudaStreamDestroy(stream_); }

  void upload(void* to, const void* host, std::size_t bytes) override {
    copy(to, host, bytes, cudaMemcpyHostToDevice);
  }
  void download(void* host, const void* from, std::size_t bytes) override {
    copy(host, from, bytes, cudaMemcpyDeviceToHost);
  }

 private:
  void copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) const {
    check(cudaSetDevice(ordinal_));
    check(cudaMemcpyAsync(to, from, bytes, kind, stream_));
    check(cudaStreamSynchronize(stream_));
  }

  int ordinal_;
  cudaStream_t stream_ = nullptr;
};

class GpuTransfers final : public Transfers {
 public:
  GpuTransfers(int ordinal, cudaStream_t stream) : ordinal_(ordinal), stream_(stream) {}

  [[nodiscard]] std::int64_t free_bytes() const override {
    select();
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total));
    return static_cast<std::int64_t>(free);
  }

  void finish() override { check(cudaStreamSynchronize(stream_)); }

  void await(void* stream) override {
    select();
    check(cudaStreamSynchronize(static_cast<cudaStream_t>(stream)));
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    select();
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream_));
  }

  std::unique_ptr<Lane> open_lane() override { return std::make_unique<GpuLane>(ordinal_); }

  std::shared_ptr<void> pin(std::span<std::byte> host) override {
    select();
    if (cudaHostRegister(host.data(), host.size(), cudaHostRegisterPortable) == cudaSuccess) {
      return {host.data(), [](void* memory) { cudaHostUnregister(memory); }};
    }
    cudaGetLastError();  // Clears it.
    return nullptr;
  }

  [[nodiscard]] std::uint64_t identity() const override {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, ordinal_));
    return std::hash<std::string_view>{}({properties.uuid.bytes, sizeof properties.uuid.bytes});
  }

  [[nodiscard]] bool offers_fabric() const override { return has_nccl(); }

  std::vector<std::byte> invite() override { return make_nccl_invitation(); }

  std::unique_ptr<Fabric> join(std::span<const std::byte> invitation, int index, int size,
                               std::function<void()> check_others) override {
    select();
    return join_nccl(stream_, invitation, index, size, std::move(check_others));
  }

 private:
  void select() const { check(cudaSetDevice(ordinal_)); }

  int ordinal_;
  cudaStream_t stream_;
};

}  // namespace

std::unique_ptr<Transfers> make_transfers(int ordinal, cudaStream_t stream) {
  return std::make_unique<GpuTransfers>(ordinal, stream);
}

}  // namespace gapless::cuda
