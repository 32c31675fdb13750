#include "shards/depot.hpp"

#include <algorithm>
#include <array>
#include <future>
#include <utility>

#include "core/parallel.hpp"
#include "core/progress.hpp"

namespace gapless {

template <class T>
Depot<T>::Depot(const Context& context, const RowSource<T>& source,
                std::vector<ShardRange<T>> ranges, std::optional<Shelf::Place> place)
    : source_(source),
      threads_(thread_count(context)),
      ranges_(std::move(ranges)),
      largest_{.is_sparse = source.shape().is_sparse} {
  for (const ShardRange<T>& range : ranges_) {
    offsets_.push_back(offsets_.back() + range.bytes());
    largest_.rows = std::max(largest_.rows, range.rows);
    largest_.values = std::max(largest_.values, range.values);
  }
  if (place) stock(context, shelf_.emplace(offsets_.back(), *place));
}

// One shard is written while the next is read.
template <class T>
void Depot<T>::stock(const Context& context, const Shelf& shelf) const {
  const std::int64_t desk_bytes = shelf.needs_desk() ? largest_.bytes() : 0;
  const std::array desks{Pages(desk_bytes), Pages(desk_bytes)};
  std::future<void> written;
  for (std::size_t shard = 0; shard < ranges_.size(); ++shard) {
    report_progress(context, "loading", static_cast<double>(shard) / ranges_.size());
    const auto room = shelf.room(offsets_[shard], ranges_[shard].bytes(), desks[shard % 2]);
    pack_rows(threads_, source_, ranges_[shard], room.data());
    if (written.valid()) written.get();
    written = std::async(std::launch::async, &Shelf::put, &shelf, offsets_[shard], room);
  }
  if (written.valid()) written.get();
}

template <class T>
void Depot<T>::pin(Device& device) {
  if (shelf_) shelf_->pin(device);
}

template <class T>
std::optional<std::size_t> Depot<T>::claim(std::int64_t pass) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(pass_, pass) != pass) next_ = 0;
  return next_ < ranges_.size() ? std::optional(next_++) : std::nullopt;
}

template <class T>
std::span<const std::byte> Depot<T>::fetch(std::size_t shard, const Pages& desk) const {
  const ShardRange<T>& range = ranges_[shard];
  if (shelf_) return shelf_->get(offsets_[shard], range.bytes(), desk);
  pack_rows(threads_, source_, range, desk.bytes().data());
  return desk.bytes().first(range.bytes());
}

template class Depot<float>;
template class Depot<double>;

}  // namespace gapless
