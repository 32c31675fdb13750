#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "gapless/context.hpp"
#include "shards/packed_rows.hpp"
#include "shards/shelf.hpp"

namespace gapless {

/// The shards of one process that no device has room for. Its ranks take them in turn.
template <class T>
class Depot {
 public:
  /// Copies every range to a shelf in `place`. With none, the source is read on every pass.
  Depot(const Context& context, const RowSource<T>& source, std::vector<ShardRange<T>> ranges,
        std::optional<Shelf::Place> place);

  void pin(Device& device);

  [[nodiscard]] RowShape shape() const { return source_.shape(); }
  [[nodiscard]] const ShardRange<T>& range(std::size_t shard) const { return ranges_[shard]; }
  /// A bound on every range, in each of its sizes.
  [[nodiscard]] const ShardRange<T>& largest() const { return largest_; }
  [[nodiscard]] bool needs_desk() const { return !shelf_ || shelf_->needs_desk(); }

  /// The next shard that nobody has taken in this pass. A pass ends before the next begins.
  std::optional<std::size_t> claim(std::int64_t pass);
  /// The packed cells, where they lie or else on `desk`.
  [[nodiscard]] std::span<const std::byte> fetch(std::size_t shard, const Pages& desk) const;

 private:
  void stock(const Context& context, const Shelf& shelf) const;

  const RowSource<T>& source_;
  int threads_;
  std::vector<ShardRange<T>> ranges_;
  ShardRange<T> largest_;
  std::vector<std::int64_t> offsets_{0};
  std::optional<Shelf> shelf_;
  std::mutex mutex_;
  std::int64_t pass_ = -1;
  std::size_t next_ = 0;
};

}  // namespace gapless
