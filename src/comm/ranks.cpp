#include "comm/ranks.hpp"

#include <algorithm>
#include <array>

namespace gapless {
namespace {

bool all_hold(World& world, bool holds) {
  std::array failures{holds ? 0.0 : 1.0};
  world.sum(failures);
  return failures[0] == 0;
}

}  // namespace

std::vector<double> collect_gpus(World& world, std::span<Device* const> devices) {
  std::vector<double> own;
  for (Device* device : devices) {
    const Transfers* transfers = device->transfers();
    // A double holds that much of an identity exactly.
    own.push_back(transfers != nullptr ? static_cast<double>(transfers->identity() >> 12) : no_gpu);
  }
  return world.collect(own);
}

Ranks::Ranks(World& world, Device& device) : world_(world) {
  if (place().size == 1) return;
  std::vector<double> gpus = collect_gpus(world, std::array{&device});
  std::ranges::sort(gpus);
  if (gpus[0] == no_gpu || std::ranges::adjacent_find(gpus) != gpus.end()) return;
  Transfers& transfers = *device.transfers();
  if (!all_hold(world, transfers.offers_fabric())) return;
  World::Bytes invitation = world.is_first() ? transfers.invite() : World::Bytes{};
  world.broadcast(invitation);
  fabric_ = transfers.join(invitation, place().index, place().size, [&world] { world.check(); });
}

template <class T>
std::span<T> Ranks::stage(Device& device, std::int64_t count) {
  if (stage_.size() < count * sizeof(T)) {
    pinned_stage_ = nullptr;
    stage_ = std::vector<std::byte>();
    stage_.resize(count * sizeof(T));
    pinned_stage_ = device.transfers()->pin(stage_);
  }
  return {reinterpret_cast<T*>(stage_.data()), static_cast<std::size_t>(count)};
}

template <class T>
void Ranks::sum_parts(Device& device, T* values, std::int64_t part) {
  const auto [index, size] = place();
  if (size == 1) return;
  bytes_sent_ += (size - 1) * part * sizeof(T);
  if (device.is_host()) return world_.sum_parts(std::span(values, size * part));
  if (fabric_) {
    world_.barrier();  // A rank that has failed shows here, where waiting for it can be given up.
    return fabric_->sum_parts(values, part);
  }
  const std::span<T> host = stage<T>(device, size * part);
  device.download(host.data(), values, host.size_bytes());
  world_.sum_parts(host);
  device.upload(values + index * part, &host[index * part], part * sizeof(T));
}

template <class T>
void Ranks::share_parts(Device& device, T* values, std::int64_t part) {
  const auto [index, size] = place();
  if (size == 1) return;
  bytes_sent_ += (size - 1) * part * sizeof(T);
  if (device.is_host()) {
    return world_.share_parts(std::as_writable_bytes(std::span(values, size * part)));
  }
  if (fabric_) {
    world_.barrier();
    return fabric_->share_parts(reinterpret_cast<std::byte*>(values), part * sizeof(T));
  }
  const std::span<T> host = stage<T>(device, size * part);
  device.download(&host[index * part], values + index * part, part * sizeof(T));
  world_.share_parts(std::as_writable_bytes(host));
  device.upload(values, host.data(), host.size_bytes());
}

void Ranks::sum(Device& device, double* values, std::int64_t count) {
  if (place().size == 1) return;
  std::vector<double> host(count);
  device.download(host.data(), values, count * sizeof(double));
  sum_on_host(host);
  device.upload(values, host.data(), count * sizeof(double));
}

void Ranks::sum_on_host(std::span<double> values) {
  bytes_sent_ += 2 * values.size_bytes() * (place().size - 1) / place().size;
  world_.sum(values);
}

template void Ranks::sum_parts(Device&, float*, std::int64_t);
template void Ranks::sum_parts(Device&, double*, std::int64_t);
template void Ranks::share_parts(Device&, float*, std::int64_t);
template void Ranks::share_parts(Device&, double*, std::int64_t);

}  // namespace gapless
