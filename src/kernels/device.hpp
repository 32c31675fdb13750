#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <type_traits>

namespace gapless {

template <class T>
class LowRankKernels;
class ArrayKernels;
class HashedKernels;
class RobustKernels;
class PursuitKernels;
class FrameKernels;
class MappingKernels;
class PathKernels;
class PatternKernels;
class GraphKernels;
class TensorKernels;
class ProductKernels;
class Transfers;

/// A device's kernels. The pointers are shared ones so that no family's header is needed here.
struct Families {
  std::shared_ptr<LowRankKernels<float>> low_rank_float;
  std::shared_ptr<LowRankKernels<double>> low_rank_double;
  std::shared_ptr<ArrayKernels> arrays;
  std::shared_ptr<HashedKernels> hashed;
  std::shared_ptr<RobustKernels> robust;
  std::shared_ptr<PursuitKernels> pursuit;
  std::shared_ptr<FrameKernels> frames;
  std::shared_ptr<MappingKernels> mapping;
  std::shared_ptr<PathKernels> paths;
  std::shared_ptr<PatternKernels> patterns;
  std::shared_ptr<GraphKernels> graphs;
  std::shared_ptr<TensorKernels> tensors;
  std::shared_ptr<ProductKernels> products;
};

/// A place to compute: its memory and its kernels. Calls take effect in the order they are made,
/// and may return before they have; `download` waits. One thread uses a device at a time.
class Device {
 public:
  virtual ~Device() = default;

  /// As `--device` spells it: "cpu" or "cuda:0".
  [[nodiscard]] virtual std::string name() const = 0;
  /// Whether kernels can read host memory in place.
  [[nodiscard]] virtual bool is_host() const = 0;

  virtual void* allocate(std::size_t bytes) = 0;
  virtual void release(void* memory) noexcept = 0;
  virtual void zero(void* memory, std::size_t bytes) = 0;
  virtual void upload(void* to, const void* host, std::size_t bytes) = 0;
  virtual void download(void* host, const void* from, std::size_t bytes) = 0;
  /// The most bytes that were allocated at one time.
  [[nodiscard]] virtual std::size_t peak_bytes() const = 0;
  /// Null for a device whose memory is the host's.
  virtual Transfers* transfers() { return nullptr; }

  virtual const Families& families() = 0;

  ArrayKernels& arrays() { return *families().arrays; }
  HashedKernels& hashed() { return *families().hashed; }
  RobustKernels& robust() { return *families().robust; }
  PursuitKernels& pursuit() { return *families().pursuit; }
  FrameKernels& frames() { return *families().frames; }
  MappingKernels& mapping() { return *families().mapping; }
  PathKernels& paths() { return *families().paths; }
  PatternKernels& patterns() { return *families().patterns; }
  GraphKernels& graphs() { return *families().graphs; }
  TensorKernels& tensors() { return *families().tensors; }
  ProductKernels& products() { return *families().products; }

  template <class T>
  LowRankKernels<T>& low_rank() {
    if constexpr (std::is_same_v<T, float>) {
      return *families().low_rank_float;
    } else {
      return *families().low_rank_double;
    }
  }
};

}  // namespace gapless
