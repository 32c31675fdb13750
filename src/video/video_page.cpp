#include "video/video_page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "core/arithmetic.hpp"
#include "gapless/words.hpp"
#include "pictures/convert.hpp"
#include "pictures/decoded.hpp"
#include "pictures/png.hpp"
#include "report/charts.hpp"
#include "report/page.hpp"
#include "report/picture.hpp"

namespace gapless {
namespace {

using namespace report;

VideoPage::Example example_of(const SourceFrame& frame, const SeparatedFrame& result) {
  constexpr int longest_side = 320;
  ImageShape shape = displayed(frame.image.shape);
  const auto shrink = ceil_div(std::max(shape.width, shape.height), longest_side);
  shape.width = static_cast<int>(ceil_div(shape.width, shrink));
  shape.height = static_cast<int>(ceil_div(shape.height, shrink));
  const Image panels[] = {converted(frame.image, shape), converted(result.background, shape),
                          converted(result.foreground, shape), converted(result.mask, shape)};
  Image row;
  set_side_by_side(panels, row);
  return {fmt::format("Frame {}: {} moves", frame.stem, words::percent(result.share)),
          encode_png(row)};
}

Html video_headlines(const VideoSummary& summary) {
  return headlines(
      {{"Frames", words::grouped(summary.frames),
        summary.cuts == 0 ? "of one scene" : "with " + words::counted(summary.cuts, "cut")},
       {"Moving", words::percent(summary.share), "of the pixels, in the mean"},
       {"Threshold", fmt::format("{:.1f}", summary.threshold),
        "of 255: how far a moving pixel is from the background"},
       {"Speed", fmt::format("{:.1f}", summary.frames_per_second), "frames a second"}});
}

Html share_section(const std::vector<VideoPage::Stretch>& stretches) {
  const bool is_averaged = stretches.front().frames > 1;
  LineChart chart{.name = "The share of pixels that move",
                  .across = {"frame"},
                  .up = {"moving", AxisScale::percent}};
  Trace mean{.name = is_averaged ? "mean" : "moving", .tone = Tone::filled};
  Trace highest{.name = "highest", .shape = TraceShape::dashed, .tone = Tone::guide};
  double first = 1;
  for (const VideoPage::Stretch& stretch : stretches) {
    const std::int64_t place = std::ssize(chart.across.positions);
    chart.across.positions.push_back(first);
    mean.points.push_back({place, stretch.sum / stretch.frames});
    highest.points.push_back({place, stretch.highest});
    first += stretch.frames;
  }
  chart.views.push_back({.traces = {std::move(mean)}});
  std::string lead = "The share of each frame that the mask covers.";
  if (is_averaged) {
    chart.views.back().traces.push_back(std::move(highest));
    lead += fmt::format(" Each point stands for {} frames.", stretches.front().frames);
  }
  return section("Movement over time", lead, draw(chart));
}

}  // namespace

void VideoPage::add(const SourceFrame& frame, const SeparatedFrame& result) {
  examples_.offer([&] { return example_of(frame, result); });
  // Only a clear gain counts, so that a slow rise does not cost a picture for each frame.
  if (result.share > 1.2 * busiest_share_) {
    busiest_ = example_of(frame, result);
    busiest_share_ = result.share;
  }
  add_share(result.share);
}

void VideoPage::add_share(double share) {
  constexpr std::size_t most_stretches = 1000;
  const auto extend = [](Stretch& stretch, const Stretch& more) {
    stretch = {stretch.frames + more.frames, stretch.sum + more.sum,
               std::max(stretch.highest, more.highest)};
  };
  if (stretches_.empty() || stretches_.back().frames == stretch_length_) {
    if (stretches_.size() == most_stretches) {
      std::vector<Stretch> pairs(most_stretches / 2);
      for (std::size_t at = 0; at < most_stretches; ++at) extend(pairs[at / 2], stretches_[at]);
      stretches_ = std::move(pairs);
      stretch_length_ *= 2;
    }
    stretches_.emplace_back();
  }
  extend(stretches_.back(), {1, share, share});
}

void VideoPage::write(const std::string& source, const VideoSummary& summary,
                      const std::string& path, Outputs& outputs) const {
  constexpr const char* order =
      "From the left: the frame, its background, its foreground and its mask.";
  Html body = video_headlines(summary) + warning_list(summary.warnings) + share_section(stretches_);
  if (busiest_share_ > 0) {
    body += section("One of the busiest frames", order, picture(busiest_.png, busiest_.caption));
  }
  Html pictures;
  for (const auto& [caption, png] : examples_.items()) pictures += picture(png, caption);
  body += section("Frames at even steps", order, pictures);
  const std::filesystem::path name = source;
  write_page({(name.has_filename() ? name : name.parent_path()).filename(),
              fmt::format("{}, {}; separated on {}", summary.format, size_text(summary.shape),
                          summary.device),
              body},
             path, outputs);
}

}  // namespace gapless
