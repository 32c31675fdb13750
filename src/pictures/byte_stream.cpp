#include "pictures/byte_stream.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <zlib.h>

#include <algorithm>
#include <new>

#include "gapless/error.hpp"
#include "pictures/decoded.hpp"

namespace gapless {
namespace {

constexpr std::size_t block_bytes = 1 << 16;

}  // namespace

struct ByteStream::Inflater {
  Inflater() {
    if (inflateInit2(&stream, MAX_WBITS + 16) != Z_OK) throw std::bad_alloc();
  }
  ~Inflater() { inflateEnd(&stream); }

  z_stream stream{};
  bool is_between_members = false;
};

// Without O_NONBLOCK, opening a named pipe would wait for its writer where no check can end it.
ByteStream::ByteStream(const std::string& path)
    : file_(path == "-" ? ::dup(STDIN_FILENO)
                        : ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)),
      block_(block_bytes) {
  struct stat status{};
  if (!file_.is_open() || ::fstat(file_.number(), &status) != 0) {
    reject_image("cannot be opened: " + last_system_error());
  }
  if (S_ISREG(status.st_mode)) size_ = status.st_size;
  widen_pipe(file_.number());
}

ByteStream::~ByteStream() = default;

std::size_t ByteStream::read(std::span<std::uint8_t> into, const std::function<void()>& check) {
  if (received_ == 0) detect_gzip(check);
  std::size_t done = 0;
  while (done < into.size()) {
    const auto rest = into.subspan(done);
    const std::size_t count = inflater_ ? unpack_some(rest, check) : copy_some(rest, check);
    if (count == 0) break;
    done += count;
  }
  return done;
}

double ByteStream::share_read() const {
  return size_ > 0 ? static_cast<double>(received_ - std::ssize(unread_)) / size_ : 0;
}

void ByteStream::detect_gzip(const std::function<void()>& check) {
  // No image or stream starts with the first of gzip's two bytes.
  if (refill(check) && unread_[0] == 0x1f) inflater_ = std::make_unique<Inflater>();
}

std::size_t ByteStream::receive(std::span<std::uint8_t> into, const std::function<void()>& check) {
  constexpr int patience_ms = 50;
  while (true) {
    check();
    pollfd wanted{file_.number(), POLLIN, 0};
    if (::poll(&wanted, 1, patience_ms) <= 0) continue;
    const ssize_t count = ::read(file_.number(), into.data(), into.size());
    if (count >= 0) {
      received_ += count;
      return count;
    }
    if (errno != EINTR && errno != EAGAIN) {
      throw Error(ErrorKind::system, "cannot be read: " + last_system_error());
    }
  }
}

bool ByteStream::refill(const std::function<void()>& check) {
  if (unread_.empty()) unread_ = std::span(block_).first(receive(block_, check));
  return !unread_.empty();
}

std::size_t ByteStream::copy_some(std::span<std::uint8_t> into,
                                  const std::function<void()>& check) {
  if (unread_.empty() && into.size() >= block_bytes) return receive(into, check);
  refill(check);
  const std::size_t count = std::min(into.size(), unread_.size());
  std::copy_n(unread_.begin(), count, into.begin());
  unread_ = unread_.subspan(count);
  return count;
}

std::size_t ByteStream::unpack_some(std::span<std::uint8_t> into,
                                    const std::function<void()>& check) {
  auto& [stream, is_between_members] = *inflater_;
  stream.next_out = into.data();
  stream.avail_out = into.size();
  while (stream.avail_out == into.size()) {
    if (is_between_members) {
      // Joined gzip files are one file.
      if (!refill(check)) return 0;
      inflateReset(&stream);
    }
    stream.next_in = unread_.data();
    stream.avail_in = unread_.size();
    const int result = inflate(&stream, Z_NO_FLUSH);
    unread_ = unread_.last(stream.avail_in);
    is_between_members = result == Z_STREAM_END;
    if (result == Z_BUF_ERROR) {
      if (!refill(check)) reject_image("the gzip data is cut short; copy the file again");
    } else if (result != Z_OK && !is_between_members) {
      reject_image("the gzip data is damaged; copy the file again");
    }
  }
  return into.size() - stream.avail_out;
}

void widen_pipe(int descriptor) {
  ::fcntl(descriptor, F_SETPIPE_SZ, 1 << 20);
}

}  // namespace gapless
