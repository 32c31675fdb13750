#include "backends/cuda/nccl.cuh"

#include <dlfcn.h>

#include <cstring>
#include <string>
#include <thread>
#include <utility>

#include "backends/cuda/gpu.cuh"
#include "gapless/error.hpp"

namespace gapless::cuda {
namespace {

/// The few calls and constants of NCCL 2 that are used. Every call gives 0 for success.
struct Nccl {
  struct Id {
    std::byte bytes[128];
  };
  using Group = void*;
  enum Type : int { bytes = 0, floats = 7, doubles = 8 };
  static constexpr int add = 0;

  template <class Signature>
  Signature* find(const char* name) {
    void* symbol = library != nullptr ? dlsym(library, name) : nullptr;
    is_whole = is_whole && symbol != nullptr;
    return reinterpret_cast<Signature*>(symbol);
  }

  void require(int status) const {
    if (status == 0) return;
    throw Error(ErrorKind::system, std::string("NCCL failed: ") + describe(status) +
                                       "; NCCL_DEBUG=WARN makes it say more");
  }

  using Describe = const char*(int);
  using MakeId = int(Id*);
  using Join = int(Group*, int size, Id, int index);
  using Leave = int(Group);
  using Poll = int(Group, int*);
  using Scatter = int(const void*, void*, std::size_t, Type, int, Group, cudaStream_t);
  using Gather = int(const void*, void*, std::size_t, Type, Group, cudaStream_t);

  void* library = dlopen("libnccl.so.2", RTLD_NOW | RTLD_LOCAL);
  bool is_whole = true;
  Describe* describe = find<Describe>("ncclGetErrorString");
  MakeId* make_id = find<MakeId>("ncclGetUniqueId");
  Join* join = find<Join>("ncclCommInitRank");
  Leave* leave = find<Leave>("ncclCommDestroy");
  Leave* abandon = find<Leave>("ncclCommAbort");
  Poll* poll = find<Poll>("ncclCommGetAsyncError");
  Scatter* reduce_scatter = find<Scatter>("ncclReduceScatter");
  Gather* all_gather = find<Gather>("ncclAllGather");
};

const Nccl& nccl() {
  static const Nccl loaded;
  return loaded;
}

class NcclFabric final : public Fabric {
 public:
  NcclFabric(cudaStream_t stream, const Nccl::Id& id, int index, int size,
             std::function<void()> check_others)
      : stream_(stream), index_(index), check_others_(std::move(check_others)) {
    nccl().require(nccl().join(&group_, size, id, index));
  }

  ~NcclFabric() override {
    if (group_ != nullptr) nccl().leave(group_);
  }

  void sum_parts(float* values, std::int64_t part) override { sum(values, part, Nccl::floats); }
  void sum_parts(double* values, std::int64_t part) override { sum(values, part, Nccl::doubles); }

  void share_parts(std::byte* bytes, std::int64_t part) override {
    await(nccl().all_gather(bytes + index_ * part, bytes, part, Nccl::bytes, group_, stream_));
  }

 private:
  template <class T>
  void sum(T* values, std::int64_t part, Nccl::Type type) {
    await(nccl().reduce_scatter(values, values + index_ * part, part, type, Nccl::add, group_,
                                stream_));
  }

  // A collective whose partner has failed never ends by itself, and would block the stream.
  void await(int status) {
    try {
      nccl().require(status);
      cudaError_t progress = cudaSuccess;
      while ((progress = cudaStreamQuery(stream_)) == cudaErrorNotReady) {
        nccl().require(nccl().poll(group_, &status));
        nccl().require(status);
        check_others_();
        std::this_thread::yield();
      }
      check(progress);
    } catch (...) {
      nccl().abandon(std::exchange(group_, nullptr));
      throw;
    }
  }

  cudaStream_t stream_;
  int index_;
  std::function<void()> check_others_;
  Nccl::Group group_ = nullptr;
};

}  // namespace

bool has_nccl() {
  return nccl().is_whole;
}

std::vector<std::byte> make_nccl_invitation() {
  Nccl::Id id{};
  nccl().require(nccl().make_id(&id));
  return {std::begin(id.bytes), std::end(id.bytes)};
}

std::unique_ptr<Fabric> join_nccl(cudaStream_t stream, std::span<const std::byte> invitation,
                                  int index, int size, std::function<void()> check_others) {
  Nccl::Id id{};
  std::memcpy(id.bytes, invitation.data(), sizeof id);
  return std::make_unique<NcclFabric>(stream, id, index, size, std::move(check_others));
}

}  // namespace gapless::cuda
