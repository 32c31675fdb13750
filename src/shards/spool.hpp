#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "core/descriptor.hpp"

namespace gapless {

/// A temporary file in TMPDIR. It has no name, so nobody else opens it, and it goes with the
/// process however that ends. Threads may use different ranges of it at once.
class Spool {
 public:
  /// Only ranges whose address, offset and size are multiples of this can bypass the page cache.
  static constexpr std::int64_t block = 4096;

  /// Takes `bytes` of the disk at once, where the file system can. It may grow beyond them.
  explicit Spool(std::int64_t bytes = 0, bool bypasses_cache = false);

  /// Throws, with advice, if the disk is full.
  void write(std::int64_t offset, std::span<const std::byte> bytes) const;
  /// Throws if the file ends sooner.
  void read(std::int64_t offset, std::span<std::byte> bytes) const;

  [[nodiscard]] int descriptor() const { return cached_.number(); }

  /// TMPDIR, or else /tmp, or /var/tmp where /tmp is held in memory.
  static std::string folder();
  /// Zero for a folder that is absent.
  static std::int64_t free_bytes();

 private:
  [[nodiscard]] int file_for(std::int64_t offset, std::span<const std::byte> bytes) const;

  Descriptor cached_;
  Descriptor direct_;  ///< The same file, if it is to bypass the cache and can.
};

}  // namespace gapless
