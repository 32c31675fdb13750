#pragma once

#include <string>
#include <vector>

#include "gapless/video_files.hpp"
#include "pictures/frame_source.hpp"
#include "video/even_sample.hpp"

namespace gapless {

/// The report on a video, gathered frame by frame in memory that does not grow.
class VideoPage {
 public:
  void add(const SourceFrame& frame, const SeparatedFrame& result);
  void write(const std::string& source, const VideoSummary& summary, const std::string& path,
             Outputs& outputs) const;

  struct Example {
    std::string caption;
    std::string png;
  };

  /// The moving share of consecutive frames.
  struct Stretch {
    std::int64_t frames = 0;
    double sum = 0;
    double highest = 0;
  };

 private:
  void add_share(double share);

  EvenSample<Example> examples_{8};
  Example busiest_;
  double busiest_share_ = 0;
  std::vector<Stretch> stretches_;
  std::int64_t stretch_length_ = 1;
};

}  // namespace gapless
