#pragma once

#include <future>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "comm/world.hpp"
#include "kernels/buffer.hpp"
#include "kernels/transfers.hpp"
#include "shards/depot.hpp"
#include "shards/tour.hpp"

namespace gapless {

/// Over shards that come to the device for each visit, and bring their left factor with them, so
/// that whichever rank is free can take the next. Each slot holds one shard, and is refilled by a
/// thread of its own while the kernels work on another.
template <class T>
class StreamedTour final : public Tour<T> {
 public:
  struct Route {
    Depot<T>& depot;
    const Shelf& left;  ///< A line of `width` numbers for each of the depot's rows.
    int width;
    int slots;
  };

  /// `team` is the ranks that share the depot.
  StreamedTour(Device& device, World& team, const Route& route);

 private:
  struct Slot {
    Pages cell_desk;
    Pages left_desk;
    /// These three are for a device with memory of its own.
    Buffer<std::byte> cell_buffer;
    Buffer<T> left_buffer;
    std::unique_ptr<Lane> lane;

    std::optional<std::size_t> shard;
    const std::byte* cells = nullptr;
    T* left = nullptr;
    std::future<void> refilled;  ///< Last, so that its thread ends before the rest goes.
  };

  /// A disk or a bus that serves two loads at once finishes both late, so they queue for it.
  class Turn {
   public:
    explicit Turn(std::future<void>& queue) : before_(std::exchange(queue, over_.get_future())) {}

    template <class Action>
    void take(Action action) {
      if (before_.valid()) before_.wait();
      action();
      over_.set_value();
    }

   private:
    std::promise<void> over_;
    std::future<void> before_;
  };

  void go_round(const Errand& errand, const typename Tour<T>::Visit& visit) override;
  void refill(Slot& slot, const Errand& errand);
  void load_left(Slot& slot, const ShardRange<T>& range) const;
  void store_left(Slot& slot, const ShardRange<T>& range) const;
  [[nodiscard]] std::int64_t line_bytes() const { return route_.width * sizeof(T); }

  Device& device_;
  World& team_;
  Route route_;
  std::int64_t passes_ = 0;
  std::future<void> read_queue_;
  std::future<void> copy_queue_;
  std::vector<Slot> slots_;
};

}  // namespace gapless
