#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "comm/world.hpp"
#include "kernels/device.hpp"
#include "kernels/transfers.hpp"

namespace gapless {

constexpr double no_gpu = -1;

/// A number for each device of each worker, equal for those that are one GPU. Collective.
std::vector<double> collect_gpus(World& world, std::span<Device* const> devices);

/// The collectives of a world, on arrays in each worker's device. They go from GPU to GPU where
/// they can, and else through host memory.
class Ranks {
 public:
  /// A worker that has every row.
  Ranks() : world_(lone_world()) {}
  /// Collective. Calls must name this device.
  Ranks(World& world, Device& device);

  [[nodiscard]] Place place() const { return world_.place(); }
  [[nodiscard]] bool has_fabric() const { return fabric_ != nullptr; }
  /// To the other ranks, so far.
  [[nodiscard]] std::int64_t bytes_sent() const { return bytes_sent_; }

  /// As those of `World`, with `part` numbers for each rank.
  template <class T>
  void sum_parts(Device& device, T* values, std::int64_t part);
  template <class T>
  void share_parts(Device& device, T* values, std::int64_t part);

  /// For short arrays. Every rank gets the same bytes.
  void sum(Device& device, double* values, std::int64_t count);
  void sum_on_host(std::span<double> values);

 private:
  template <class T>
  std::span<T> stage(Device& device, std::int64_t count);

  World& world_;
  std::unique_ptr<Fabric> fabric_;
  std::vector<std::byte> stage_;
  std::shared_ptr<void> pinned_stage_;
  std::int64_t bytes_sent_ = 0;
};

}  // namespace gapless
