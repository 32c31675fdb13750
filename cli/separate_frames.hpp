#pragma once

#include "gapless/video.hpp"
#include "outcome.hpp"
#include "section.hpp"

namespace gapless::cli {

/// The options of `separate` that only frames take. Sets `given` to the name of one that is used.
void add_frame_flags(Parser& parser, VideoOptions& options, std::string& given);

Outcome separate_frames(const Request& request, const std::string& dictionary,
                        const VideoOptions& options, Outputs& outputs);

}  // namespace gapless::cli
