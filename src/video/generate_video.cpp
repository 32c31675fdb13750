#include <fmt/core.h>

#include "core/progress.hpp"
#include "core/require.hpp"
#include "gapless/video_files.hpp"
#include "io/closed_pipe.hpp"
#include "pictures/convert.hpp"
#include "pictures/decoded.hpp"
#include "scale/budget.hpp"
#include "video/frame_sinks.hpp"
#include "video/scene.hpp"

namespace gapless {

std::vector<std::string> generate_video(const Context& context, const SceneOptions& options,
                                        const std::string& path, const std::string& truth,
                                        Outputs& outputs) try {
  require_option(options.frames >= 1, "--frames must be at least 1");
  require_option(options.noise >= 0 && options.noise <= 1, "--noise must lie between 0 and 1");
  ImageShape as_video = checked_shape(options.width, options.height, Pixels::yuv420);
  as_video.is_full_range = false;
  constexpr std::int64_t bytes_per_pixel = 40;
  require_memory("this example", bytes_per_pixel * options.width * options.height,
                 host_budget(context));

  std::vector<std::unique_ptr<FrameSink>> sinks;
  sinks.push_back(open_sink(context, path, {"."}, {}, outputs));
  if (!truth.empty()) sinks.push_back(open_sink(context, truth, {"."}, {}, outputs));
  const bool is_yuv = detail::takes_stream(path) && !options.is_grey;
  const Scene scene(context, options);
  const auto check = [&] { check_stop(context); };
  for (int frame = 0; frame < options.frames; ++frame) {
    report_progress(context, "drawing frames", 1.0 * frame / options.frames);
    const auto [image, mask] = scene.shot(frame);
    const std::string stem = fmt::format("{:06}", frame + 1);
    sinks.front()->write(stem, {is_yuv ? converted(image, as_video) : image}, check);
    if (!truth.empty()) sinks.back()->write(stem, {mask}, check);
  }
  for (const auto& sink : sinks) sink->finish();
  std::vector<std::string> warnings;
  for (const auto& sink : sinks) {
    for (std::string& warning : sink->publish()) warnings.push_back(std::move(warning));
  }
  return warnings;
} catch (const ClosedPipe&) {
  if (!truth.empty()) throw;  // The other output would be left unfinished.
  return {};
}

}  // namespace gapless
