#include "large/journal.hpp"

#include <fcntl.h>
#include <zlib.h>

#include <filesystem>
#include <utility>

#include "gapless/error.hpp"

namespace gapless {
namespace {

template <class T>
auto bytes_of(const T& value) {
  return std::as_bytes(std::span(&value, 1));
}

template <class T>
T read_one(CheckpointReader& reader) {
  T value{};
  reader.read(std::as_writable_bytes(std::span(&value, 1)));
  return value;
}

}  // namespace

Journal::Journal(std::string path, std::uint64_t fingerprint)
    : path_(std::move(path)), fingerprint_(fingerprint), reader_(path_) {
  if (!reader_.exists()) return;
  if (read_one<std::uint64_t>(reader_) != fingerprint) reader_.refuse_as_of_another_job();
  grid_ = read_sized();
  reader_.end_section();
}

World::Bytes Journal::read_sized() {
  const auto size = read_one<std::uint64_t>(reader_);
  if (size > std::filesystem::file_size(path_))
    reader_.refuse("is a damaged checkpoint: it is cut short");
  World::Bytes bytes(size);
  reader_.read(bytes);
  return bytes;
}

void Journal::open(Bytes grid, const std::function<void(std::int64_t, Bytes, Bytes)>& take) {
  if (!grid_) {
    CheckpointWriter writer(path_);
    writer.write(bytes_of(fingerprint_));
    writer.write(bytes_of(grid.size()));
    writer.write(grid);
    writer.end_section();
    writer.commit();
  }
  file_ = Descriptor(::open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  if (!file_.is_open()) fail();
  while (grid_) {
    const std::int64_t whole_bytes = reader_.position();
    std::int64_t tile = 0;
    World::Bytes notes;
    World::Bytes results;
    try {
      tile = read_one<std::int64_t>(reader_);
      notes = read_sized();
      results = read_sized();
      reader_.end_section();
    } catch (const Error&) {
      // The file ends here, or a kill or a full disk has torn what follows.
      if (::ftruncate(file_.number(), whole_bytes) != 0) fail();
      return;
    }
    take(tile, notes, results);
  }
}

void Journal::add(std::int64_t tile, Bytes notes, Bytes results) {
  const std::uint64_t sizes[] = {notes.size(), results.size()};
  std::uint32_t checksum = 0;
  for (const Bytes part : {Bytes(bytes_of(tile)), Bytes(bytes_of(sizes[0])), notes,
                           Bytes(bytes_of(sizes[1])), results}) {
    if (part.empty()) continue;
    checksum = crc32_z(checksum, reinterpret_cast<const Bytef*>(part.data()), part.size());
    append(part);
  }
  append(bytes_of(checksum));
  if (::fdatasync(file_.number()) != 0) fail();
}

void Journal::append(Bytes bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(file_.number(), bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) fail();
    if (count > 0) bytes = bytes.subspan(count);
  }
}

void Journal::fail() const {
  throw Error(ErrorKind::system, path_ + ": writing the checkpoint failed: " + last_system_error() +
                                     "; the finished shards are kept, so make room and run again");
}

}  // namespace gapless
