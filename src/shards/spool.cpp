#include "shards/spool.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>

#include <cstdlib>

#include "gapless/error.hpp"

namespace gapless {
namespace {

[[noreturn]] void fail(const std::string& what) {
  throw Error(ErrorKind::system, "a temporary file in " + Spool::folder() + " " + what);
}

[[noreturn]] void fail_to_write() {
  fail("cannot be written: " + last_system_error() +
       "; make room there, or set TMPDIR to a folder on a larger disk");
}

Descriptor open_nameless() {
  Descriptor file(::open(Spool::folder().c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600));
  if (file.is_open()) return file;
  std::string name = Spool::folder() + "/gapless-XXXXXX";
  file = Descriptor(::mkostemp(name.data(), O_CLOEXEC));
  if (!file.is_open()) fail_to_write();
  ::unlink(name.c_str());
  return file;
}

}  // namespace

Spool::Spool(std::int64_t bytes, bool bypasses_cache) : cached_(open_nameless()) {
  if (bytes > 0 && ::fallocate(cached_.number(), 0, 0, bytes) != 0 && errno != EOPNOTSUPP) {
    fail_to_write();
  }
  if (!bypasses_cache) return;
  const std::string same = "/proc/self/fd/" + std::to_string(cached_.number());
  direct_ = Descriptor(::open(same.c_str(), O_RDWR | O_DIRECT | O_CLOEXEC));
}

int Spool::file_for(std::int64_t offset, std::span<const std::byte> bytes) const {
  const auto address = reinterpret_cast<std::uintptr_t>(bytes.data());
  const bool is_aligned = (address | offset | bytes.size()) % block == 0;
  return (is_aligned && direct_.is_open() ? direct_ : cached_).number();
}

void Spool::write(std::int64_t offset, std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::pwrite(file_for(offset, bytes), bytes.data(), bytes.size(), offset);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail_to_write();
    bytes = bytes.subspan(count);
    offset += count;
  }
}

void Spool::read(std::int64_t offset, std::span<std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::pread(file_for(offset, bytes), bytes.data(), bytes.size(), offset);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail("cannot be read: " + last_system_error() + "; check that disk");
    if (count == 0) {
      fail("was cut short: it ends before byte " + std::to_string(offset + std::ssize(bytes)) +
           "; check that disk and run again");
    }
    bytes = bytes.subspan(count);
    offset += count;
  }
}

std::string Spool::folder() {
  const char* chosen = std::getenv("TMPDIR");
  if (chosen != nullptr && *chosen != '\0') return chosen;
  struct statfs system{};
  const bool is_memory = ::statfs("/tmp", &system) == 0 && system.f_type == TMPFS_MAGIC;
  return is_memory ? "/var/tmp" : "/tmp";
}

std::int64_t Spool::free_bytes() {
  struct statfs system{};
  if (::statfs(folder().c_str(), &system) != 0) return 0;
  return static_cast<std::int64_t>(system.f_bavail) * system.f_bsize;
}

}  // namespace gapless
