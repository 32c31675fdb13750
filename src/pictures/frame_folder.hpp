#pragma once

#include <memory>
#include <string>

#include "pictures/frame_source.hpp"

namespace gapless {

bool has_image_ending(const std::string& path);
/// Those of packed video, which is left to ffmpeg.
bool has_video_ending(const std::string& path);

/// The images in a folder, with the numbers in their names taken by value: 9 comes before 10.
/// Hidden files, folders and files with other endings are passed over.
std::unique_ptr<FrameSource> open_frame_folder(const std::string& folder, int threads);
std::unique_ptr<FrameSource> open_lone_image(const std::string& path);

}  // namespace gapless
