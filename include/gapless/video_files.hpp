// Frames in files: folders of PNG, JPEG, PGM or PPM images, and Y4M streams, each plain or gzipped.
// The path "-" is a stream on standard input or output.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "gapless/files.hpp"
#include "gapless/video.hpp"

namespace gapless {

/// Whether `path` is a folder, an image or a video. A pipe is judged by its name alone.
bool holds_frames(const std::string& path);

/// Those that are not wanted are empty.
struct VideoPaths {
  std::string frames;
  std::string dictionary;
  /// A folder, which gets background/, foreground/ and mask/; or a stream, which shows each frame
  /// beside its background and foreground.
  std::string output;
  std::string report;
};

struct VideoSummary {
  std::string format;
  ImageShape shape;
  std::int64_t frames = 0;
  std::int64_t cuts = 0;
  int columns = 0;
  // Means over the frames.
  double share = 0;
  double threshold = 0;
  double iterations = 0;
  double largest_gap = 0;
  double frames_per_second = 0;  ///< From the first frame's arrival, with reading and writing.
  bool was_closed = false;       ///< The reader of the output left before the end.
  std::string device;
  std::vector<std::string> warnings;
};

/// Reads, separates and writes side by side. For standard output each frame leaves as soon as it
/// has come, and a reader that closes the pipe ends the work without an error. A folder appears
/// when the call returns, and the other files with `outputs`.
VideoSummary separate_video(const Context& context, const VideoOptions& options,
                            const VideoPaths& paths, Outputs& outputs);

/// A made-up street under changing light, with noise and things that move.
struct SceneOptions {
  std::int64_t width = 320;
  std::int64_t height = 240;
  int frames = 200;
  bool is_grey = false;
  double noise = 0.01;  ///< Its standard deviation, where white is 1.
};

/// Writes a stream or a folder of PNG files; and likewise the true masks, if `truth` is named.
/// Returns warnings.
std::vector<std::string> generate_video(const Context& context, const SceneOptions& options,
                                        const std::string& path, const std::string& truth,
                                        Outputs& outputs);

/// For the command's own use.
namespace detail {

/// Whether an output at `path` would be a Y4M stream, and not a folder.
bool takes_stream(const std::string& path);

}  // namespace detail

}  // namespace gapless
