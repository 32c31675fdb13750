#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/descriptor.hpp"

namespace gapless {

/// The bytes of a file or pipe as they come, unpacked if they are gzip. Unlike `Input`, it holds
/// none for long, and never waits for more than was asked for.
class ByteStream {
 public:
  /// The path "-" is standard input. Errors do not name the file.
  explicit ByteStream(const std::string& path);
  ~ByteStream();

  /// Fewer only at the end. While it waits it calls `check`, which may throw.
  std::size_t read(std::span<std::uint8_t> into, const std::function<void()>& check);
  /// From 0 to 1; always 0 for a pipe.
  [[nodiscard]] double share_read() const;

 private:
  struct Inflater;

  void detect_gzip(const std::function<void()>& check);
  std::size_t receive(std::span<std::uint8_t> into, const std::function<void()>& check);
  /// False at the end.
  bool refill(const std::function<void()>& check);
  std::size_t copy_some(std::span<std::uint8_t> into, const std::function<void()>& check);
  std::size_t unpack_some(std::span<std::uint8_t> into, const std::function<void()>& check);

  Descriptor file_;
  std::int64_t size_ = 0;
  std::int64_t received_ = 0;
  std::vector<std::uint8_t> block_;
  std::span<std::uint8_t> unread_;
  std::unique_ptr<Inflater> inflater_;
};

/// Lets a pipe hold as much as the system allows, so that its ends seldom wait for each other.
/// Other files are left as they are.
void widen_pipe(int descriptor);

}  // namespace gapless
