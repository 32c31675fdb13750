#include "io/input.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <zlib.h>

#include <algorithm>
#include <filesystem>
#include <new>
#include <utility>

#include "core/arithmetic.hpp"
#include "core/descriptor.hpp"
#include "core/progress.hpp"
#include "gapless/error.hpp"
#include "io/limits.hpp"
#include "scale/budget.hpp"
#include "shards/spool.hpp"

namespace gapless {
namespace {

constexpr std::size_t read_bytes = std::size_t{1} << 20;
constexpr std::string_view gzip_magic = "\x1f\x8b";

// One touch can map a huge page.
constexpr std::ptrdiff_t mapped_at_once = std::ptrdiff_t{2} << 20;

}  // namespace

struct Input::Mapping {
  ~Mapping() { ::munmap(start, size); }

  Descriptor file;
  void* start;
  std::size_t size;
  bool is_frugal;
};

/// Bytes of unknown number, which move to a temporary file when they grow too many.
class Input::Arriving {
 public:
  explicit Arriving(const Context& context) : most_held_(host_budget(context) / 16) {}

  void append(std::string_view bytes) {
    if (!spool_ && size_ + std::ssize(bytes) > most_held_) {
      spool_ = std::make_unique<Spool>();
      spool_->write(0, std::as_bytes(std::span(held_)));
      std::string().swap(held_);
    }
    spool_ ? spool_->write(size_, std::as_bytes(std::span(bytes))) : void(held_ += bytes);
    size_ += std::ssize(bytes);
  }

 private:
  friend class Input;

  std::int64_t most_held_;
  std::int64_t size_ = 0;
  std::string held_;
  std::unique_ptr<Spool> spool_;
};

Input::Input(const Context& context, const std::string& path)
    : name_(path == "-" ? "standard input" : path) {
  load(context, path);
  if (bytes_.starts_with(gzip_magic)) unpack(context);
}

Input::Input(const Context& context, std::string name,
             const std::function<void(const Append&)>& write)
    : name_(std::move(name)) {
  Arriving all(context);
  write([&](std::string_view bytes) { all.append(bytes); });
  adopt(context, std::move(all));
}

void Input::load(const Context& context, const std::string& path) {
  const Descriptor file(path == "-" ? ::dup(STDIN_FILENO)
                                    : ::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status{};
  if (!file.is_open() || ::fstat(file.number(), &status) != 0) {
    reject(fmt::format("cannot be opened: {}", last_system_error()));
  }
  if (S_ISDIR(status.st_mode)) reject("is a folder; name a file in it");

  const bool is_whole_file = S_ISREG(status.st_mode) && ::lseek(file.number(), 0, SEEK_CUR) == 0;
  if (is_whole_file && map(context, file.number(), status.st_size)) return;
  Arriving all(context);
  std::string block(read_bytes, '\0');
  while (const ssize_t count = ::read(file.number(), block.data(), block.size())) {
    if (count > 0) {
      all.append({block.data(), static_cast<std::size_t>(count)});
    } else if (errno != EINTR) {
      fail_to_read();
    }
    check_stop(context);
  }
  adopt(context, std::move(all));
}

void Input::unpack(const Context& context) {
  z_stream stream{};
  if (inflateInit2(&stream, MAX_WBITS + 16) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> release(&stream, inflateEnd);

  Arriving all(context);
  std::string block(read_bytes, '\0');
  for (std::string_view rest = bytes_;;) {
    const std::size_t offered = std::min(rest.size(), read_bytes);
    stream.next_in = reinterpret_cast<const Bytef*>(rest.data());
    stream.avail_in = offered;
    stream.next_out = reinterpret_cast<Bytef*>(block.data());
    stream.avail_out = block.size();
    const int result = inflate(&stream, Z_NO_FLUSH);
    rest.remove_prefix(offered - stream.avail_in);
    all.append({block.data(), block.size() - stream.avail_out});
    const auto unpacked = static_cast<std::size_t>(all.size_);
    let_go({rest.data() - (offered - stream.avail_in), rest.data()});
    if (unpacked >
        std::max(freely_unpacked_bytes, most_expansion * (bytes_.size() - rest.size()))) {
      reject(
          fmt::format("unpacks to more than {} MiB and {} times its size, which is the limit; if "
                      "that is as it should be, unpack it with gunzip first",
                      freely_unpacked_bytes >> 20, most_expansion));
    }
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
  adopt(context, std::move(all));
}

bool Input::map(const Context& context, int file, std::size_t size) {
  Descriptor own(::fcntl(file, F_DUPFD_CLOEXEC, 0));
  void* start = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, own.number(), 0);
  if (start == MAP_FAILED) return false;
  constexpr std::size_t large_file = std::size_t{1} << 28;
  mapping_.reset(new Mapping{std::move(own), start, size, context.memory > 0 || size > large_file});
  owned_.reset();
  bytes_ = {static_cast<const char*>(start), size};
  return true;
}

void Input::adopt(const Context& context, Arriving arrived) {
  if (arrived.spool_) {
    if (!map(context, arrived.spool_->descriptor(), arrived.size_)) fail_to_read();
    return;
  }
  mapping_.reset();
  owned_ = std::make_shared<const std::string>(std::move(arrived.held_));
  bytes_ = *owned_;
}

void Input::fail_to_read() const {
  throw Error(ErrorKind::system, fmt::format("{}: cannot be read: {}", name_, last_system_error()));
}

void Input::let_go(std::string_view part) const {
  if (!mapping_ || !mapping_->is_frugal || part.data() == nullptr) return;
  const std::ptrdiff_t offset = part.data() - bytes_.data();
  const std::ptrdiff_t begin = offset / mapped_at_once * mapped_at_once;
  const std::ptrdiff_t end =
      std::min(std::ssize(bytes_), round_up(offset + std::ssize(part) + 1, mapped_at_once));
  ::madvise(static_cast<char*>(mapping_->start) + begin, end - begin, MADV_DONTNEED);
}

void Input::copy(const char* place, std::span<char> into) const {
  if (!mapping_) return void(std::copy_n(place, into.size(), into.begin()));
  while (!into.empty()) {
    const ssize_t count =
        ::pread(mapping_->file.number(), into.data(), into.size(), place - bytes_.data());
    if (count == 0) reject("was cut short while it was being read; restore it, and run again");
    if (count < 0 && errno != EINTR) fail_to_read();
    place += std::max<ssize_t>(0, count);
    into = into.subspan(std::max<ssize_t>(0, count));
  }
}

std::int64_t Input::line_of(const char* place) const {
  const char newline = bytes_.find('\n') == std::string_view::npos ? '\r' : '\n';
  std::int64_t line = 1;
  for (std::string_view rest(bytes_.data(), place); !rest.empty();) {
    const std::string_view part = rest.substr(0, read_bytes);
    line += std::ranges::count(part, newline);
    let_go(part);
    rest.remove_prefix(part.size());
  }
  return line;
}

std::string Input::locate(const char* place) const {
  if (std::less{}(place, bytes_.data()) || std::less{}(bytes_.end(), place)) return name_;
  return fmt::format("{}, line {}", name_, line_of(place));
}

void Input::reject(std::string_view cause) const {
  throw Error(ErrorKind::bad_input, fmt::format("{}: {}", name_, cause));
}

void Input::reject(const char* place, std::string_view cause) const {
  throw Error(ErrorKind::bad_input, fmt::format("{}: {}", locate(place), cause));
}

std::string_view Trail::operator()(std::string_view text) {
  const std::string_view all = input_.bytes();
  const char* begin = text.data();
  const char* end = begin + text.size();
  if (std::less{}(begin, all.data()) || std::less{}(all.data() + all.size(), end)) return text;
  if (first_ != nullptr && std::max(last_, end) - std::min(first_, begin) > mapped_at_once) {
    input_.let_go({std::exchange(first_, nullptr), last_});
  }
  last_ = first_ == nullptr ? end : std::max(last_, end);
  first_ = first_ == nullptr ? begin : std::min(first_, begin);
  return text;
}

bool is_folder(const std::string& path) {
  std::error_code ignored;
  return path != "-" && std::filesystem::is_directory(path, ignored);
}

}  // namespace gapless
