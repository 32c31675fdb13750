#pragma once

#include <optional>

#include "shards/pages.hpp"
#include "shards/spool.hpp"

namespace gapless {

/// Bytes kept in host memory or on disk, and used in the same way in both. Threads may use
/// different ranges at once. `desk` is the caller's room for a range that is on disk.
class Shelf {
 public:
  enum class Place { memory, disk, disk_uncached };

  Shelf(std::int64_t bytes, Place place)
      : pages_(place == Place::memory ? bytes : 0),
        spool_(place == Place::memory
                   ? std::nullopt
                   : std::make_optional<Spool>(bytes, place == Place::disk_uncached)) {}

  [[nodiscard]] bool needs_desk() const { return spool_.has_value(); }
  void pin(Device& device) { pages_.pin(device); }

  /// Where to write a range, before `put`.
  [[nodiscard]] std::span<std::byte> room(std::int64_t offset, std::int64_t size,
                                          const Pages& desk) const {
    return spool_ ? desk.bytes().first(size) : pages_.bytes().subspan(offset, size);
  }

  /// The same place, with the range in it.
  [[nodiscard]] std::span<std::byte> get(std::int64_t offset, std::int64_t size,
                                         const Pages& desk) const {
    const std::span<std::byte> bytes = room(offset, size, desk);
    if (spool_) spool_->read(offset, bytes);
    return bytes;
  }

  void put(std::int64_t offset, std::span<const std::byte> room) const {
    if (spool_) spool_->write(offset, room);
  }

 private:
  Pages pages_;
  std::optional<Spool> spool_;
};

}  // namespace gapless
