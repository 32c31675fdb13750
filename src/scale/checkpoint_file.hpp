// The container of a checkpoint. It knows nothing of what it holds:
//
//   8 bytes  "GAPLESSC"     4 bytes  version     sections, each followed by its CRC-32
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "core/descriptor.hpp"

namespace gapless {

/// Until `commit`, whatever is at the path stays as it is.
class CheckpointWriter {
 public:
  explicit CheckpointWriter(std::string path);
  CheckpointWriter(const CheckpointWriter&) = delete;
  CheckpointWriter& operator=(const CheckpointWriter&) = delete;
  ~CheckpointWriter();

  void write(std::span<const std::byte> bytes);
  void end_section();
  /// The file is on the disk before it takes the place of the last one.
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::string path_;
  std::string temporary_;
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
  void read(std::span<std::byte> bytes);
  /// Throws unless what was read is what was written.
  void end_section();

  [[noreturn]] void refuse(const std::string& cause) const;
  [[noreturn]] void refuse_as_of_another_job() const {
    refuse("is the checkpoint of other data or options");
  }

 private:
  std::string path_;
  Descriptor file_;
  std::uint32_t checksum_ = 0;
};

}  // namespace gapless
