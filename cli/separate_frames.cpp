#include "separate_frames.hpp"

#include <fmt/core.h>

#include "gapless/video_files.hpp"
#include "paths.hpp"

namespace gapless::cli {
namespace {

using namespace words;

std::string text_of(const VideoPaths& paths, const VideoSummary& summary) {
  const ImageShape& shape = summary.shape;
  const std::string origin =
      paths.dictionary.empty() ? "learned from the frames" : "from " + input_name(paths.dictionary);
  return line("Read", input_name(paths.frames) + ", " + summary.format) +
         line("", fmt::format("{} of {} x {}, {}{}", counted(summary.frames, "frame"), shape.width,
                              shape.height, shape.pixels == Pixels::grey ? "grey" : "in colour",
                              summary.was_closed ? ", until the output was closed" : "")) +
         line("Model", counted(summary.columns, "column") + " " + origin +
                           (summary.cuts > 0 ? "; " + counted(summary.cuts, "scene cut") : "")) +
         line("Moving", fmt::format("{} of the pixels, above a threshold of {:.1f} in 255",
                                    percent(summary.share), summary.threshold)) +
         line("Speed", fmt::format("{:.1f} frames/s on {}, with {:.1f} iterations a frame",
                                   summary.frames_per_second, summary.device, summary.iterations));
}

Json json_of(const VideoSummary& summary) {
  return {{"format", summary.format},
          {"frames", summary.frames},
          {"width", summary.shape.width},
          {"height", summary.shape.height},
          {"colour", summary.shape.pixels != Pixels::grey},
          {"columns", summary.columns},
          {"cuts", summary.cuts},
          {"moving", summary.share},
          {"threshold", summary.threshold},
          {"iterations", summary.iterations},
          {"gap", summary.largest_gap},
          {"frames_per_second", summary.frames_per_second},
          {"device", summary.device}};
}

}  // namespace

void add_frame_flags(Parser& parser, VideoOptions& options, std::string& given) {
  Section section(parser, "Frames");
  const auto add = [&]<class Number>(const char* name, Number /*kind*/, auto& target,
                                     const char* help) {
    section.text(name, std::is_integral_v<Number> ? "N" : "X", help,
                 [&target, &given, name](const std::string& value) {
                   target = parse_number<Number>(name, value);
                   given = name;
                 });
  };
  add("--columns", 0, options.columns, "Size of a dictionary that is learned (default: 15)");
  add("--threshold", 0.0, options.threshold,
      "The difference, of 255, that is movement (default: from the noise)");
  add("--renew", 0, options.renew,
      "Frames between renewals of the dictionary (default: 10; 0, or never, with --dictionary)");
  add("--settle", 0, options.settle,
      "Frames until a thing that stands is background (default: 150; 0 is never)");
}

Outcome separate_frames(const Request& request, const std::string& dictionary,
                        const VideoOptions& options, Outputs& outputs) {
  const VideoPaths paths{request.paths.table, dictionary, request.paths.output,
                         request.paths.report};
  const VideoSummary summary = separate_video(request.context, options, paths, outputs);
  return {text_of(paths, summary), json_of(summary), summary.warnings};
}

}  // namespace gapless::cli
