#include "scale/checkpoint_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <zlib.h>

#include <array>
#include <bit>
#include <filesystem>

#include "gapless/error.hpp"

namespace gapless {
namespace {

static_assert(std::endian::native == std::endian::little, "numbers are stored as they are held");

constexpr std::array magic{'G', 'A', 'P', 'L', 'E', 'S', 'S', 'C'};
constexpr std::uint32_t version = 1;

std::uint32_t extended(std::uint32_t checksum, std::span<const std::byte> bytes) {
  if (bytes.empty()) return checksum;
  return crc32_z(checksum, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

std::string folder_of(const std::string& path) {
  const std::filesystem::path folder = std::filesystem::path(path).parent_path();
  return folder.empty() ? "." : folder.string();
}

}  // namespace

CheckpointWriter::CheckpointWriter(std::string path)
    : path_(std::move(path)),
      temporary_(path_ + ".part-" + std::to_string(::getpid())),
      // A file without a name leaves nothing behind if the process is killed.
      file_(::open(folder_of(path_).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666)) {
  if (!file_.is_open()) {
    file_ = Descriptor(::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    is_named_ = file_.is_open();
  }
  if (!file_.is_open()) {
    throw Error(ErrorKind::bad_option,
                path_ + ": cannot be written: " + last_system_error() + "; choose another path");
  }
  write(std::as_bytes(std::span(magic)));
  write_one(version);
}

CheckpointWriter::CheckpointWriter(std::string path, std::int64_t kept_bytes)
    : path_(std::move(path)), file_(::open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC)) {
  if (!file_.is_open() || ::ftruncate(file_.number(), kept_bytes) != 0) fail();
}

CheckpointWriter::~CheckpointWriter() {
  if (is_named_) ::unlink(temporary_.c_str());
}

void CheckpointWriter::write(std::span<const std::byte> bytes) {
  checksum_ = extended(checksum_, bytes);
  if (!file_.write_all({reinterpret_cast<const char*>(bytes.data()), bytes.size()})) fail();
}

void CheckpointWriter::end_section() {
  const std::uint32_t checksum = checksum_;
  write_one(checksum);
  checksum_ = 0;
}

void CheckpointWriter::commit() {
  if (::fsync(file_.number()) != 0) fail();
  if (temporary_.empty()) return;
  if (!is_named_) {
    const std::string open_file = "/proc/self/fd/" + std::to_string(file_.number());
    ::unlink(temporary_.c_str());  // A process that had this number may have been killed here.
    is_named_ =
        ::linkat(AT_FDCWD, open_file.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) == 0;
  }
  if (!is_named_ || !file_.close() || ::rename(temporary_.c_str(), path_.c_str()) != 0) fail();
  is_named_ = false;
}

void CheckpointWriter::fail() const {
  throw Error(ErrorKind::system,
              path_ + ": writing the checkpoint failed: " + last_system_error() +
                  "; whatever it held before is kept, so make room and run again");
}

CheckpointReader::CheckpointReader(std::string path)
    : path_(std::move(path)), file_(::open(path_.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)) {
  if (!file_.is_open() && errno == ENOENT) return;
  struct stat status{};
  if (!file_.is_open() || ::fstat(file_.number(), &status) != 0) {
    refuse("cannot be read: " + last_system_error());
  }
  if (!S_ISREG(status.st_mode)) refuse("is not a plain file");
  size_ = status.st_size;
  if (size_ == 0) {
    file_.close();
    return;
  }
  auto found_magic = magic;
  read(std::as_writable_bytes(std::span(found_magic))
           .first(std::min<std::size_t>(status.st_size, 8)));
  if (found_magic != magic) refuse("is not a checkpoint");
  if (read_one<std::uint32_t>() != version) refuse("is a checkpoint of another version of Gapless");
}

void CheckpointReader::read(std::span<std::byte> bytes) {
  for (std::span rest = bytes; !rest.empty();) {
    const ssize_t count = ::read(file_.number(), rest.data(), rest.size());
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) refuse("cannot be read: " + last_system_error());
    if (count == 0) refuse_as_cut_short();
    rest = rest.subspan(count);
  }
  checksum_ = extended(checksum_, bytes);
}

void CheckpointReader::skip_section(std::int64_t bytes) {
  bytes += sizeof(checksum_);
  if (bytes > bytes_left() || ::lseek(file_.number(), bytes, SEEK_CUR) < 0) refuse_as_cut_short();
}

void CheckpointReader::end_section() {
  const std::uint32_t expected = checksum_;
  if (read_one<std::uint32_t>() != expected)
    refuse("is a damaged checkpoint: its checksum is wrong");
  checksum_ = 0;
}

void CheckpointReader::refuse(const std::string& cause) const {
  throw Error(ErrorKind::bad_input,
              path_ + " " + cause + "; to start afresh, name another path or remove it");
}

}  // namespace gapless
