#include "io/input.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <zlib.h>

#include <algorithm>
#include <new>

#include "core/descriptor.hpp"
#include "core/progress.hpp"
#include "gapless/error.hpp"

namespace gapless {
namespace {

constexpr std::size_t block_bytes = std::size_t{1} << 20;
constexpr std::string_view gzip_magic = "\x1f\x8b";

/// The size that a gzip file states in its last four bytes, as far as that can be believed.
std::size_t expected_size(std::string_view packed) {
  constexpr std::size_t usual_best_ratio = 20;
  std::size_t size = 0;
  for (std::size_t back = 1; back <= std::min<std::size_t>(4, packed.size()); ++back) {
    size = size << 8 | static_cast<unsigned char>(packed[packed.size() - back]);
  }
  return std::min(size, packed.size() * usual_best_ratio);
}

}  // namespace

Input::Input(const Context& context, const std::string& path)
    : name_(path == "-" ? "standard input" : path) {
  load(context, path);
  if (bytes_.starts_with(gzip_magic)) unpack(context);
}

void Input::load(const Context& context, const std::string& path) {
  const Descriptor file(path == "-" ? ::dup(STDIN_FILENO)
                                    : ::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status{};
  if (!file.is_open() || ::fstat(file.number(), &status) != 0) {
    reject(fmt::format("cannot be opened: {}", last_system_error()));
  }
  if (S_ISDIR(status.st_mode)) reject("is a folder; name a file in it");

  if (S_ISREG(status.st_mode) && ::lseek(file.number(), 0, SEEK_CUR) == 0) {
    const auto size = static_cast<std::size_t>(status.st_size);
    void* start = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.number(), 0);
    if (start != MAP_FAILED) {
      storage_ = std::shared_ptr<void>(start, [size](void* mapped) { ::munmap(mapped, size); });
      bytes_ = {static_cast<const char*>(start), size};
      return;
    }
  }
  std::string all;
  std::string block(block_bytes, '\0');
  while (const ssize_t count = ::read(file.number(), block.data(), block.size())) {
    if (count > 0) {
      all.append(block, 0, count);
    } else if (errno != EINTR) {
      throw Error(ErrorKind::system,
                  fmt::format("{}: cannot be read: {}", name_, last_system_error()));
    }
    check_stop(context);
  }
  own(std::move(all));
}

void Input::unpack(const Context& context) {
  z_stream stream{};
  if (inflateInit2(&stream, MAX_WBITS + 16) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> release(&stream, inflateEnd);

  std::string all;
  all.reserve(expected_size(bytes_));
  std::string block(block_bytes, '\0');
  for (std::string_view rest = bytes_;;) {
    const std::size_t offered = std::min(rest.size(), block_bytes);
    stream.next_in = reinterpret_cast<const Bytef*>(rest.data());
    stream.avail_in = offered;
    stream.next_out = reinterpret_cast<Bytef*>(block.data());
    stream.avail_out = block.size();
    const int result = inflate(&stream, Z_NO_FLUSH);
    rest.remove_prefix(offered - stream.avail_in);
    all.append(block, 0, block.size() - stream.avail_out);
    if (result == Z_STREAM_END) {
      // Joined gzip files are one file, and tapes pad with zeros.
      if (rest.find_first_not_of('\0') == std::string_view::npos) break;
      inflateReset(&stream);
    } else if (result == Z_BUF_ERROR) {
      reject("the gzip data is cut short; copy or download the file again");
    } else if (result != Z_OK) {
      reject("the gzip data is damaged; copy or download the file again");
    }
    report_progress(context, "unpacking", 1 - static_cast<double>(rest.size()) / bytes_.size());
  }
  own(std::move(all));
}

void Input::own(std::string bytes) {
  auto owned = std::make_shared<const std::string>(std::move(bytes));
  bytes_ = *owned;
  storage_ = std::move(owned);
}

std::int64_t Input::line_of(const char* place) const {
  const char newline = bytes_.find('\n') == std::string_view::npos ? '\r' : '\n';
  return 1 + std::count(bytes_.data(), place, newline);
}

std::string Input::locate(const char* place) const {
  return fmt::format("{}, line {}", name_, line_of(place));
}

void Input::reject(std::string_view cause) const {
  throw Error(ErrorKind::bad_input, fmt::format("{}: {}", name_, cause));
}

void Input::reject(const char* place, std::string_view cause) const {
  throw Error(ErrorKind::bad_input, fmt::format("{}: {}", locate(place), cause));
}

}  // namespace gapless
