// The container of a checkpoint. It knows nothing of what it holds:
//
//   8 bytes  "GAPLESSC"     4 bytes  version     sections, each followed by its CRC-32
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/descriptor.hpp"

namespace gapless {

/// The checkpoint of a fill by tiles starts with this where that of a fit has its fingerprint.
constexpr std::uint64_t tiles_tag = 0x5345'4c49'54;  // "TILES"

/// Until `commit`, whatever is at the path stays as it is.
class CheckpointWriter {
 public:
  explicit CheckpointWriter(std::string path);
  /// Adds sections to the first `kept_bytes` of the file, in place.
  CheckpointWriter(std::string path, std::int64_t kept_bytes);
  CheckpointWriter(const CheckpointWriter&) = delete;
  CheckpointWriter& operator=(const CheckpointWriter&) = delete;
  ~CheckpointWriter();

  void write(std::span<const std::byte> bytes);
  template <class T>
  void write_one(const T& number) {
    write(std::as_bytes(std::span(&number, 1)));
  }
  template <class T>
  void write_sized(std::span<T> items) {
    write_one(std::uint64_t{items.size()});
    write(std::as_bytes(items));
  }
  void end_section();
  [[nodiscard]] std::int64_t position() const { return ::lseek(file_.number(), 0, SEEK_CUR); }
  /// The file is on the disk before it takes the place of the last one.
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::string path_;
  std::string temporary_;  ///< Empty if the file is written in place.
  Descriptor file_;
  bool is_named_ = false;
  std::uint32_t checksum_ = 0;
};

class CheckpointReader {
 public:
  explicit CheckpointReader(std::string path);

  /// False if the file is absent or empty.
  [[nodiscard]] bool exists() const { return file_.is_open(); }
  [[nodiscard]] std::int64_t position() const { return ::lseek(file_.number(), 0, SEEK_CUR); }
  [[nodiscard]] std::int64_t bytes_left() const { return size_ - position(); }
  void read(std::span<std::byte> bytes);
  template <class T>
  T read_one() {
    T number{};
    read(std::as_writable_bytes(std::span(&number, 1)));
    return number;
  }
  template <class T>
  std::vector<T> read_sized() {
    const auto count = read_one<std::uint64_t>();
    if (count > bytes_left() / sizeof(T)) refuse_as_cut_short();
    std::vector<T> items(count);
    read(std::as_writable_bytes(std::span(items)));
    return items;
  }
  /// Passes over a whole section that holds so many bytes, unchecked.
  void skip_section(std::int64_t bytes);
  /// Throws unless what was read is what was written.
  void end_section();

  [[noreturn]] void refuse(const std::string& cause) const;
  [[noreturn]] void refuse_as_of_another_job() const {
    refuse("is the checkpoint of other data or options");
  }
  [[noreturn]] void refuse_as_cut_short() const {
    refuse("is a damaged checkpoint: it is cut short");
  }

 private:
  std::string path_;
  Descriptor file_;
  std::int64_t size_ = 0;
  std::uint32_t checksum_ = 0;
};

}  // namespace gapless
