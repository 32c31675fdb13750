#include "pictures/frame_source.hpp"

#include <algorithm>
#include <filesystem>

#include "gapless/error.hpp"
#include "gapless/video_files.hpp"
#include "io/ending.hpp"
#include "io/input.hpp"
#include "pictures/byte_stream.hpp"
#include "pictures/frame_folder.hpp"
#include "pictures/image_file.hpp"
#include "pictures/y4m.hpp"

namespace gapless {
namespace {

namespace fs = std::filesystem;

/// Empty for a pipe, which could not be read again, and for a file that cannot be read.
std::string first_bytes(const std::string& path) {
  std::error_code ignored;
  if (path == "-" || !fs::is_regular_file(path, ignored)) return {};
  try {
    std::uint8_t bytes[16];
    return {bytes, bytes + ByteStream(path).read(bytes, [] {})};
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

void FrameSource::warn_once(const std::string& file, const std::string& kind) {
  const auto is_alike = [&](const std::string& warning) { return warning.ends_with(kind); };
  if (std::ranges::none_of(warnings_, is_alike)) warnings_.push_back(file + ": " + kind);
}

void FrameSource::warn_of_depth(const std::string& file) {
  warn_once(file, "samples of more than 8 bits were rounded to 8");
}

std::unique_ptr<FrameSource> open_frames(const std::string& path, int threads,
                                         const std::function<void()>& check) {
  if (is_folder(path)) return open_frame_folder(path, threads);
  if (has_image_ending(path) || starts_as_image(first_bytes(path))) return open_lone_image(path);
  return open_y4m(path, check);
}

bool holds_frames(const std::string& path) {
  const std::string start = first_bytes(path);
  // Packed video counts, so that it is told how to be unpacked.
  return is_folder(path) || has_image_ending(path) || starts_as_image(start) ||
         start.starts_with(y4m_magic) || ending_of(path) == ".y4m" || has_video_ending(path);
}

}  // namespace gapless
