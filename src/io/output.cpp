#include "io/output.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <zlib.h>

#include <new>
#include <vector>

#include "gapless/error.hpp"
#include "io/closed_pipe.hpp"
#include "io/text_encoding.hpp"
#include "table/text.hpp"

namespace gapless {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t block_bytes = std::size_t{1} << 20;
constexpr std::string_view standard_output = "-";

/// Links under /proc, where /dev/stdout leads, stand for files that are open already.
bool names_open_file(const fs::path& path) {
  return path.native().starts_with("/proc/");
}

/// Where a write to `path` would land, even if nothing is there yet.
fs::path follow_links(const std::string& path) {
  constexpr int most_links = 40;
  std::error_code ignored;
  fs::path place = fs::absolute(path, ignored);
  for (int links = 0; links < most_links; ++links) {
    const fs::path folder = fs::canonical(place.parent_path(), ignored);
    if (!folder.empty()) place = folder / place.filename();
    if (names_open_file(place) || !fs::is_symlink(place, ignored)) break;
    place = folder / fs::read_symlink(place, ignored);
  }
  return place;
}

}  // namespace

struct Output::Compressor {
  Compressor() {
    // On columns of digits, the higher levels take several times as long to save a tenth.
    constexpr int memory_level = 8;
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + 16, memory_level,
                     Z_DEFAULT_STRATEGY) != Z_OK) {
      throw std::bad_alloc();
    }
  }
  ~Compressor() { deflateEnd(&stream); }

  z_stream stream{};
  std::string block = std::string(block_bytes, '\0');
};

Output::Output(const std::string& path) : name_(path) {
  if (lower_case(path).ends_with(".gz")) compressor_ = std::make_unique<Compressor>();
  if (path == standard_output) {
    name_ = "standard output";
    target_ = standard_output;
    file_ = Descriptor(::dup(STDOUT_FILENO));
  } else {
    target_ = follow_links(path);
    std::error_code ignored;
    const fs::file_status status = fs::symlink_status(target_, ignored);
    if (!path.empty() && (!fs::exists(status) || fs::is_regular_file(status))) {
      open_temporary();
    } else {
      file_ = Descriptor(::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
    }
  }
  if (!file_.is_open()) {
    throw Error(ErrorKind::bad_option, fmt::format("{}: cannot be written: {}; choose another path",
                                                   name_, last_system_error()));
  }
}

Output::~Output() {
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

void Output::open_temporary() {
  struct stat old{};
  const bool replaces = ::stat(target_.c_str(), &old) == 0;
  if (replaces ? ::access(target_.c_str(), W_OK) != 0 : errno != ENOENT) return;
  const mode_t mode = replaces ? old.st_mode & 0777 : 0666;
  // A file without a name leaves nothing behind, even after SIGKILL. It gets one through /proc.
  if (::access("/proc/self/fd", F_OK) == 0) {
    file_ =
        Descriptor(::open(target_.parent_path().c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, mode));
  }
  is_nameless_ = file_.is_open();
  const auto create = [&](const char* name) {
    file_ = Descriptor(::open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
    return file_.is_open();
  };
  if ((is_nameless_ || name_temporary(create)) && replaces) ::fchmod(file_.number(), mode);
}

bool Output::name_temporary(const std::function<bool(const char*)>& take) {
  for (int attempt = 0;; ++attempt) {
    const fs::path name =
        target_.parent_path() / fmt::format(".gapless-{}-{}.part", ::getpid(), attempt);
    if (take(name.c_str())) {
      temporary_ = name;
      return true;
    }
    if (errno != EEXIST) return false;
  }
}

void Output::change_delimiter(char from, char to) {
  if (from != to) delimiter_change_.emplace(from, to);
}

void Output::change_encoding(const std::string& encoding) {
  if (encoding != usual_encoding) recoder_ = std::make_unique<Recoder>(usual_encoding, encoding);
}

void Output::write(std::string_view bytes) {
  if (delimiter_change_) return encode(delimiter_change_->convert(bytes));
  encode(bytes);
}

void Output::encode(std::string_view text) {
  if (!recoder_) return pack(text);
  std::string bytes;
  if (!recoder_->convert(text, bytes)) {
    throw Error(ErrorKind::bad_input,
                name_ + ": has a letter that the input's encoding lacks; save the input as UTF-8");
  }
  pack(bytes);
}

void Output::pack(std::string_view bytes) {
  if (!compressor_) return send(bytes);
  for (std::size_t start = 0; start < bytes.size(); start += block_bytes) {
    compress(bytes.substr(start, block_bytes), Z_NO_FLUSH);
  }
}

void Output::compress(std::string_view bytes, int flush) {
  auto& [stream, block] = *compressor_;
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = bytes.size();
  do {
    stream.next_out = reinterpret_cast<Bytef*>(block.data());
    stream.avail_out = block.size();
    deflate(&stream, flush);
    send({block.data(), block.size() - stream.avail_out});
  } while (stream.avail_out == 0);
}

void Output::send(std::string_view bytes) {
  if (!file_.write_all(bytes)) fail();
}

void Output::finish() {
  if (delimiter_change_) encode(delimiter_change_->finish());
  if (compressor_) compress({}, Z_FINISH);
  const auto link = [own = fmt::format("/proc/self/fd/{}", file_.number())](const char* name) {
    return ::linkat(AT_FDCWD, own.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
  };
  if ((is_nameless_ && !name_temporary(link)) || !file_.close()) fail();
}

void Output::publish() {
  if (!temporary_.empty() && ::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
  temporary_.clear();
}

void Output::fail() const {
  if (errno == EPIPE)
    throw ClosedPipe(fmt::format("{}: writing failed: {}", name_, last_system_error()));
  const bool is_full = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
  throw Error(ErrorKind::system,
              fmt::format("{}: writing failed: {}{}", name_, last_system_error(),
                          is_full ? "; make room there, or write to another disk" : ""));
}

class Outputs::Staged {
 public:
  std::vector<std::unique_ptr<Output>> files;
};

Outputs::Outputs() : staged_(std::make_unique<Staged>()) {}
Outputs::~Outputs() = default;

void Outputs::commit() {
  // Whatever can run out of space is done before the first file appears.
  for (const auto& file : staged_->files) file->finish();
  for (const auto& file : staged_->files) file->publish();
  staged_->files.clear();
}

Output& open_output(Outputs& outputs, const std::string& path) {
  auto output = std::make_unique<Output>(path);
  auto& files = outputs.staged().files;
  for (const auto& other : files) {
    if (other->target_ == output->target_ && output->target_ != "/dev/null") {
      throw Error(ErrorKind::bad_option,
                  fmt::format("{}: named for two outputs; give each its own path", output->name_));
    }
  }
  return *files.emplace_back(std::move(output));
}

}  // namespace gapless
