#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace gapless {

/// A temporary file in TMPDIR. It has no name, so nobody else opens it, and it goes with the
/// process however that ends. Threads may use different ranges of it at once.
class Spool {
 public:
  /// Reads whose address, offset and size are all multiples of this bypass the page cache.
  static constexpr std::int64_t block = 4096;

  /// Takes `bytes` of the disk at once, where the file system can. It may grow beyond them.
  explicit Spool(std::int64_t bytes = 0);
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;
  ~Spool();

  /// Throws, with advice, if the disk is full.
  void write(std::int64_t offset, std::span<const std::byte> bytes) const;
  /// Throws if the file ends sooner.
  void read(std::int64_t offset, std::span<std::byte> bytes) const;

  /// Where spools are made.
  static std::string folder();
  /// Zero for a folder that is absent, or that is itself held in memory.
  static std::int64_t free_bytes();

 private:
  int cached_ = -1;
  int direct_ = -1;  ///< The same file, or -1 where the file system has no direct reads.
};

}  // namespace gapless
