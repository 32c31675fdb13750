#include <fmt/core.h>

#include <chrono>

#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "gapless/video_files.hpp"
#include "gapless/words.hpp"
#include "io/closed_pipe.hpp"
#include "io/ending.hpp"
#include "kernels/planes.hpp"
#include "pictures/convert.hpp"
#include "pictures/decoded.hpp"
#include "pictures/frame_folder.hpp"
#include "video/even_sample.hpp"
#include "video/frame_sinks.hpp"
#include "video/pipeline.hpp"
#include "video/video_page.hpp"

namespace gapless {
namespace {

using Clock = std::chrono::steady_clock;

void append(std::vector<std::string>& list, const std::vector<std::string>& more) {
  list.insert(list.end(), more.begin(), more.end());
}

/// How many frames are read before the first is separated, to learn from.
std::int64_t preview_length(const Context& context, const ImageShape& shape) {
  const std::int64_t bytes = context.memory > 0 ? context.memory / 8 : 256 << 20;
  return std::clamp<std::int64_t>(bytes / Planes(shape).samples, 32, 256);
}

class VideoJob {
 public:
  VideoJob(const Context& context, const VideoOptions& options, const VideoPaths& paths)
      : context_(context),
        paths_(paths),
        source_(open_frames(paths.frames, thread_count(context), check_)),
        facts_(source_->facts()),
        separator_(without_progress(context), options, facts_.shape),
        summary_{.format = facts_.format,
                 .shape = facts_.shape,
                 .columns = options.columns,
                 .device = separator_.device()} {}

  VideoSummary run(Outputs& outputs) {
    if (!paths_.dictionary.empty()) read_dictionary();
    protect_inputs(paths_.report, facts_.files);
    if (!paths_.output.empty()) {
      sink_ =
          open_sink(context_, paths_.output, {"background", "foreground", "mask"}, facts_, outputs);
    }
    try {
      separate_all();
      if (sink_) sink_->finish();
    } catch (const ClosedPipe&) {
      summary_.was_closed = true;
    }
    conclude();
    if (!paths_.report.empty()) page_.write(facts_.name, summary_, paths_.report, outputs);
    check_stop(context_);
    if (sink_) append(summary_.warnings, sink_->publish());
    return summary_;
  }

 private:
  /// The steps of learning would make the bar of the frames jump.
  static Context without_progress(Context context) {
    context.progress = nullptr;
    return context;
  }

  void read_dictionary() {
    const auto source = open_frames(paths_.dictionary, thread_count(context_), check_);
    const SourceFacts& given = source->facts();
    const ImageShape& shape = facts_.shape;
    if (given.shape.width != shape.width || given.shape.height != shape.height) {
      reject_image(
          fmt::format("{}: is {}, but the frames of {} are {}; give a dictionary of their size",
                      given.format == "Y4M" ? given.name : given.files.front(),
                      size_text(given.shape), facts_.name, size_text(shape)));
    }
    if (given.shape.pixels == Pixels::grey && shape.pixels != Pixels::grey) {
      summary_.warnings.push_back(given.name +
                                  ": is grey, so all colour in the frames is foreground");
    }
    EvenSample<Image> pictures(most_dictionary_columns);
    while (const std::optional<SourceFrame> frame = source->next(check_)) {
      pictures.offer([&] { return converted(frame->image, shape); });
    }
    if (pictures.offered() == 0) reject_image(given.name + ": holds no frame; make it again");
    separator_.use_dictionary(pictures.items());
    summary_.columns = static_cast<int>(pictures.items().size());
    if (summary_.columns < pictures.offered()) {
      summary_.warnings.push_back(fmt::format("{}: an even sample of {} of its {} frames was used",
                                              given.name, summary_.columns, pictures.offered()));
    }
    append(summary_.warnings, source->warnings());
    append(facts_.files, given.files);
  }

  void separate_all() {
    ReadAhead reader(*source_);
    std::optional<SourceFrame> frame = reader.next(check_);
    if (!frame) reject_image(facts_.name + ": holds no frame; make it again");
    start_ = Clock::now();
    const bool is_live = is_stream_ && ending_of(paths_.output) != ".y4m";
    if (paths_.dictionary.empty() && !is_live) {
      std::vector<SourceFrame> held;
      std::vector<Image> images;
      for (; frame && std::ssize(held) < preview_length(context_, facts_.shape);
           frame = reader.next(check_)) {
        images.push_back(std::move(frame->image));
        held.push_back(std::move(*frame));
      }
      report_progress(context_, "learning the background", 0);
      separator_.learn_dictionary(images);
      for (std::size_t index = 0; index < held.size(); ++index) {
        held[index].image = std::move(images[index]);
        separate(std::move(held[index]));
      }
    }
    for (; frame; frame = reader.next(check_)) separate(std::move(*frame));
  }

  void separate(SourceFrame frame) {
    SeparatedFrame result = separator_.separate(frame.image);
    count(result);
    if (!paths_.report.empty()) page_.add(frame, result);
    if (context_.progress) {
      const std::string stage = fmt::format("frame {}, {:.1f} frames/s", summary_.frames, pace());
      report_progress(context_, stage, frame.share_read);
    }
    if (!sink_) return;
    std::vector<Image> images;
    if (is_stream_) images.push_back(std::move(frame.image));
    images.push_back(std::move(result.background));
    images.push_back(std::move(result.foreground));
    if (!is_stream_) images.push_back(std::move(result.mask));
    sink_->write(std::move(frame.stem), std::move(images), check_);
  }

  void count(const SeparatedFrame& result) {
    const Optimality& reached = result.optimality;
    const double weight = 1.0 / ++summary_.frames;
    summary_.cuts += result.is_cut;
    summary_.share += weight * (result.share - summary_.share);
    summary_.threshold += weight * (result.threshold - summary_.threshold);
    summary_.iterations += weight * (reached.iterations - summary_.iterations);
    if (reached.objective > 0) {
      summary_.largest_gap =
          std::max(summary_.largest_gap, 1 - reached.lower_bound / reached.objective);
    }
    unfinished_ += !reached.converged;
  }

  [[nodiscard]] double pace() const {
    return summary_.frames / std::chrono::duration<double>(Clock::now() - start_).count();
  }

  void conclude() {
    summary_.frames_per_second = pace();
    append(summary_.warnings, source_->warnings());
    if (unfinished_ > 0) {
      summary_.warnings.push_back(words::counted(unfinished_, "frame") +
                                  " did not reach the duality gap; allow a larger --gap");
    }
  }

  const Context& context_;
  const VideoPaths& paths_;
  const bool is_stream_ = detail::takes_stream(paths_.output);
  const std::function<void()> check_ = [&context = context_] { check_stop(context); };
  std::unique_ptr<FrameSource> source_;
  SourceFacts facts_;
  FrameSeparator separator_;
  VideoSummary summary_;
  std::unique_ptr<FrameSink> sink_;
  VideoPage page_;
  Clock::time_point start_;
  std::int64_t unfinished_ = 0;
};

}  // namespace

VideoSummary separate_video(const Context& context, const VideoOptions& options,
                            const VideoPaths& paths, Outputs& outputs) {
  return VideoJob(context, options, paths).run(outputs);
}

}  // namespace gapless
