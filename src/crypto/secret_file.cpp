#include "crypto/secret_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "core/descriptor.hpp"
#include "gapless/error.hpp"

namespace gapless::crypto {
namespace {

bool write_to_disk(Descriptor& file, std::string_view content) {
  return file.write_all(content) && ::fsync(file.number()) == 0 && file.close();
}

/// Network file systems lack the first way, and FAT the second.
bool name_unless_taken(const std::string& from, const std::string& to) {
  if (::renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0) return true;
  return errno != EEXIST && ::link(from.c_str(), to.c_str()) == 0;
}

}  // namespace

bool create_secret_file(const std::string& path, std::string_view content) {
  const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
  std::string temporary = folder / ".gapless-XXXXXX";
  Descriptor file(::mkostemp(temporary.data(), O_CLOEXEC));
  if (!file.is_open()) {
    throw Error(ErrorKind::bad_option,
                path + ": cannot be written: " + last_system_error() + "; choose another path");
  }
  const bool is_made = write_to_disk(file, content) && name_unless_taken(temporary, path);
  const bool is_taken = !is_made && errno == EEXIST;
  const std::string cause = last_system_error();
  ::unlink(temporary.c_str());
  if (is_taken) return false;
  if (!is_made) throw Error(ErrorKind::system, path + ": writing failed: " + cause);
  ::fsync(Descriptor(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)).number());
  return true;
}

std::optional<std::string> exposure_warning(const std::string& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  if ((status.st_mode & (S_IRGRP | S_IROTH)) == 0) return std::nullopt;
  return path + ": other users can read this secret; run chmod 600 on it";
}

}  // namespace gapless::crypto
