#include "shards/streamed_tour.hpp"

#include "shards/load_shards.hpp"

namespace gapless {

template <class T>
StreamedTour<T>::StreamedTour(Device& device, World& team, const Route& route)
    : Tour<T>(
          {route.depot.shape().columns, route.depot.largest().rows, route.depot.shape().is_sparse}),
      device_(device),
      team_(team),
      route_(route),
      slots_(route.slots) {
  const ShardRange<T>& largest = route.depot.largest();
  for (Slot& slot : slots_) {
    if (route.depot.needs_desk()) slot.cell_desk = Pages(largest.bytes());
    if (route.left.needs_desk()) slot.left_desk = Pages(largest.rows * line_bytes());
    if (device.is_host()) continue;
    slot.cell_desk.pin(device);
    slot.left_desk.pin(device);
    slot.cell_buffer = Buffer<std::byte>(device, largest.bytes());
    slot.left_buffer = Buffer<T>(device, largest.rows * route.width);
    slot.lane = device.transfers()->open_lane();
  }
  if (!device.is_host()) device.transfers()->finish();  // Allocations wait in its queue too.
}

template <class T>
void StreamedTour<T>::go_round(const Errand& errand, const typename Tour<T>::Visit& visit) {
  for (Slot& slot : slots_) refill(slot, errand);
  for (std::size_t turn = 0;; ++turn) {
    Slot& slot = slots_[turn % slots_.size()];
    if (!slot.shard) break;
    const ShardRange<T>& range = route_.depot.range(*slot.shard);
    slot.refilled.get();
    Shard<T> shard;
    if (errand.reads_cells) {
      shard = range.is_sparse && !errand.reads_columns
                  ? open_shard(device_, range.compressed(slot.cells))
                  : open_packed(device_, range, this->shape().columns, slot.cells);
      this->traffic_.rows += range.rows;
      this->traffic_.bytes_streamed += range.bytes();
    }
    visit(
        {shard.cells.get(), {slot.left, range.rows, route_.width}, range.first_row, shard.by_row});
    if (!device_.is_host()) device_.transfers()->finish();
    refill(slot, errand);
  }
  for (Slot& slot : slots_) slot.refilled.get();
  ++passes_;
  team_.barrier();
}

template <class T>
void StreamedTour<T>::refill(Slot& slot, const Errand& errand) {
  const auto last = std::exchange(slot.shard, route_.depot.claim(passes_));
  const auto load = [this, &slot, errand, last, next = slot.shard](Turn read, Turn copy) {
    if (last && errand.moves_left) store_left(slot, route_.depot.range(*last));
    if (!next) return;
    load_left(slot, route_.depot.range(*next));
    if (!errand.reads_cells) return;
    std::span<const std::byte> cells;
    read.take([&] { cells = route_.depot.fetch(*next, slot.cell_desk); });
    slot.cells = slot.lane ? slot.cell_buffer.data() : cells.data();
    copy.take([&] {
      if (slot.lane) slot.lane->upload(slot.cell_buffer.data(), cells.data(), cells.size());
    });
  };
  slot.refilled = std::async(std::launch::async, load, Turn(read_queue_), Turn(copy_queue_));
}

template <class T>
void StreamedTour<T>::load_left(Slot& slot, const ShardRange<T>& range) const {
  const auto host =
      route_.left.get(range.first_row * line_bytes(), range.rows * line_bytes(), slot.left_desk);
  slot.left = slot.lane ? slot.left_buffer.data() : reinterpret_cast<T*>(host.data());
  if (slot.lane) slot.lane->upload(slot.left, host.data(), host.size());
}

template <class T>
void StreamedTour<T>::store_left(Slot& slot, const ShardRange<T>& range) const {
  const std::int64_t offset = range.first_row * line_bytes();
  const auto host = route_.left.room(offset, range.rows * line_bytes(), slot.left_desk);
  if (slot.lane) slot.lane->download(host.data(), slot.left, host.size());
  route_.left.put(offset, host);
}

template class StreamedTour<float>;
template class StreamedTour<double>;

}  // namespace gapless
