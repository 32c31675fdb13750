#pragma once

#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <thread>

#include "backends/cpu/cpu.hpp"
#include "comm/world.hpp"
#include "core/random.hpp"
#include "kernels/device.hpp"
#include "kernels/transfers.hpp"

namespace gapless::testing {

/// The CPU, passed off as a device with memory of its own, which may be slow or may break.
class StandIn final : public Device, Transfers {
 public:
  struct Faults {
    std::chrono::milliseconds delay{};  ///< Whenever somebody waits for it.
    int waits_until_broken = -1;
  };

  /// Its fabric, if it is to have one, is a world in disguise.
  explicit StandIn(Faults faults, World* fabric = nullptr) : faults_(faults), fabric_(fabric) {}
  StandIn() : StandIn(Faults{}) {}

  [[nodiscard]] std::string name() const override { return "stand-in"; }
  [[nodiscard]] bool is_host() const override { return false; }
  [[nodiscard]] std::size_t peak_bytes() const override { return cpu_->peak_bytes(); }
  Transfers* transfers() override { return this; }
  const Families& families() override { return cpu_->families(); }

  void* allocate(std::size_t bytes) override {
    return std::memset(cpu_->allocate(bytes), 0xff, bytes);  // NaN, until it is written.
  }
  void release(void* memory) noexcept override { cpu_->release(memory); }
  void zero(void* memory, std::size_t bytes) override { cpu_->zero(memory, bytes); }
  void upload(void* to, const void* host, std::size_t bytes) override {
    cpu_->upload(to, host, bytes);
  }
  void download(void* host, const void* from, std::size_t bytes) override {
    finish();
    cpu_->download(host, from, bytes);
  }

 private:
  struct PlainLane final : Lane {
    void upload(void* to, const void* host, std::size_t bytes) override {
      std::memcpy(to, host, bytes);
    }
    void download(void* host, const void* from, std::size_t bytes) override {
      std::memcpy(host, from, bytes);
    }
  };

  struct WorldFabric final : Fabric {
    explicit WorldFabric(World& given) : world(given) {}

    void sum_parts(float* values, std::int64_t part) override {
      world.sum_parts(all(values, part));
    }
    void sum_parts(double* values, std::int64_t part) override {
      world.sum_parts(all(values, part));
    }
    void share_parts(std::byte* bytes, std::int64_t part) override {
      world.share_parts(all(bytes, part));
    }

    template <class T>
    std::span<T> all(T* values, std::size_t part) const {
      return {values, part * world.place().size};
    }

    World& world;
  };

  void finish() override {
    std::this_thread::sleep_for(faults_.delay);
    if (faults_.waits_until_broken-- == 0) throw Error(ErrorKind::system, "the device broke");
  }

  void await(void* /*stream*/) override {}
  void copy(void* to, const void* from, std::size_t bytes) override {
    std::memcpy(to, from, bytes);
  }
  [[nodiscard]] std::int64_t free_bytes() const override { return std::int64_t{1} << 34; }
  std::unique_ptr<Lane> open_lane() override { return std::make_unique<PlainLane>(); }
  std::shared_ptr<void> pin(std::span<std::byte> /*host*/) override { return nullptr; }
  [[nodiscard]] std::uint64_t identity() const override {
    return Random(getpid(), reinterpret_cast<std::uintptr_t>(this)).bits(0);
  }
  [[nodiscard]] bool offers_fabric() const override { return fabric_ != nullptr; }
  std::vector<std::byte> invite() override { return {std::byte{42}}; }
  std::unique_ptr<Fabric> join(std::span<const std::byte> invitation, int /*index*/, int /*size*/,
                               std::function<void()> /*check*/) override {
    EXPECT_TRUE(std::ranges::equal(invitation, invite()));
    return std::make_unique<WorldFabric>(*fabric_);
  }

  Faults faults_;
  World* fabric_;
  std::unique_ptr<Device> cpu_ = open_cpu_device(1, chosen_instructions());
};

}  // namespace gapless::testing
