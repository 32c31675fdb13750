// Each frame is split against a dictionary by constrained robust PCA. Around that, this decides
// when the dictionary is learned, renewed and given up.
#include <fmt/core.h>

#include <cmath>

#include "backends/open_device.hpp"
#include "core/progress.hpp"
#include "core/require.hpp"
#include "gapless/video.hpp"
#include "kernels/transfers.hpp"
#include "pictures/decoded.hpp"
#include "scale/budget.hpp"
#include "video/background.hpp"
#include "video/even_sample.hpp"
#include "video/noise.hpp"

namespace gapless {
namespace {

constexpr int usual_renewal = 10;
/// A scene that began without a dictionary gets one after this many frames: soon, and then from a
/// span in which slow things have left their places.
constexpr int lessons[] = {16, 48, 128, 256};
/// In a span this long, the latest light is too rare to be learned, so a renewal adds it.
constexpr int long_lesson = 128;

VideoOptions checked(VideoOptions options) {
  require_option(options.columns >= 1 && options.columns <= most_dictionary_columns,
                 fmt::format("--columns must lie between 1 and {}", most_dictionary_columns));
  const double threshold = options.threshold.value_or(1);
  require_option(threshold > 0 && threshold < 255, "--threshold must lie between 0 and 255");
  require_option(options.renew.value_or(0) >= 0, "--renew must not be negative");
  require_option(options.settle >= 0, "--settle must not be negative");
  if (!options.solver.tolerance) options.solver.tolerance = 1e-3;
  return options;
}

std::unique_ptr<Device> device_for(const Context& context, int columns, const ImageShape& shape) {
  checked_shape(shape.width, shape.height, shape.pixels);
  if (shape.pixels == Pixels::rgb && !shape.is_full_range) reject_image("RGB must have full range");
  // The length of a stream is not known, so the choice is made for half a minute of it.
  constexpr double operations_per_cell = 1000 * 60;
  return open_device(context, operations_per_cell * columns * Planes(shape).samples);
}

void require_room(const Context& context, Device& device, const Planes& planes, int columns,
                  bool learns) {
  constexpr int working_vectors = 15;
  const int vectors =
      2 * columns + working_vectors + (learns ? 2 * most_learned_frames + columns : 0);
  std::int64_t free = device.is_host() ? host_budget(context) : device.transfers()->free_bytes();
  if (context.memory > 0) free = std::min(free, context.memory);
  require_memory("a dictionary for frames of this size",
                 vectors * planes.samples * std::int64_t{sizeof(float)}, free);
}

/// A cut is a jump of the background, after which much of the frame stays unexplained. A lamp that
/// is switched on makes only the jump, and a large thing only the rest.
class CutWatch {
 public:
  /// True once, on the third frame of a new scene: a flash is over by then.
  bool sees_cut(bool has_jumped, double last_share, double share) {
    constexpr double least_share = 0.2;
    // A large thing that was there already, and makes the camera adjust, is no sign.
    const bool begins = has_jumped && (is_in_doubt() || share - last_share > least_share / 2);
    frames_ = share < least_share ? 0 : begins ? 1 : frames_ + (frames_ > 0);
    if (frames_ < 3) return false;
    frames_ = 0;
    return true;
  }

  [[nodiscard]] bool is_in_doubt() const { return frames_ > 0; }

 private:
  int frames_ = 0;
};

}  // namespace

class FrameSeparator::State {
 public:
  State(const Context& context, const VideoOptions& options, const ImageShape& shape)
      : context_(context),
        options_(checked(options)),
        shape_(shape),
        device_(device_for(context, options.columns, shape)),
        frame_(*device_, shape),
        motion_(frame_),
        background_(frame_),
        foreground_(*device_, frame_.planes.samples) {}

  void set_dictionary(std::span<const Image> images, bool learns) {
    if (images.empty() || (!learns && std::ssize(images) > most_dictionary_columns)) {
      reject_image(fmt::format("a dictionary cannot be made of {} frames; give from 1 to {}",
                               images.size(), most_dictionary_columns));
    }
    for (const Image& image : images) accept(image);
    renewal_ = options_.renew.value_or(learns ? usual_renewal : 0);
    // The fewer the columns, the more the nuclear norm darkens a background. So few are repeated.
    const int given = static_cast<int>(images.size());
    const int count = learns ? options_.columns : given * std::max(1, options_.columns / given);
    require_room(context_, *device_, frame_.planes, count, learns || renewal_ > 0);
    learns ? background_.learn(context_, images, count) : background_.adopt(images, count);
    forget_scene();
  }

  /// `Frame` is an `Image` or a `GpuFrame`.
  template <class Frame>
  SeparatedFrame separate(const Frame& frame) {
    check_stop(context_);
    accept(frame);
    const bool is_first = background_.is_empty();
    if (is_first) begin_scene(image_of(frame));
    SeparatedFrame result = solve(frame, !is_first);
    if (renewal_ > 0 && cuts_.sees_cut(noise_.has_jumped(), last_share_, result.share)) {
      begin_scene(image_of(frame));
      result = solve(frame, false);
      result.is_cut = true;
    }
    last_share_ = result.share;
    deliver(frame, result);
    if (seen_) seen_->offer([&] { return image_of(frame); });
    keep_up(static_cast<float>(result.threshold));
    return result;
  }

  [[nodiscard]] std::string device() const { return device_->name(); }

 private:
  void accept(const Image& image) const {
    if (image.shape == shape_ && std::ssize(image.samples) == frame_.planes.samples) return;
    reject_image(fmt::format(
        "a frame of {} with {} samples is unlike the video's, of {} with {}; "
        "give all one shape",
        size_text(image.shape), image.samples.size(), size_text(shape_), frame_.planes.samples));
  }

  void accept(const GpuFrame& frame) const {
    const std::string home = gpu_name(frame.gpu.ordinal);
    require_option(device() == home,
                   fmt::format("a frame on {0} needs a separator on {0}, not {1}", home, device()));
    device_->transfers()->await(frame.gpu.stream);
  }

  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): the frame outlives each use.
  static const Image& image_of(const Image& image) { return image; }

  [[nodiscard]] Image image_of(const GpuFrame& frame) const {
    Image image{shape_, std::vector<std::uint8_t>(frame_.planes.samples)};
    device_->download(image.samples.data(), frame.samples, image.samples.size());
    return image;
  }

  void take(const Image& image) { frame_.take(image, frame_.light.data()); }
  void take(const GpuFrame& frame) { frame_.take(frame.samples, frame_.light.data()); }

  void forget_scene() {
    motion_.forget();
    noise_.forget();
    seen_.reset();
    last_share_ = 0;
    since_renewal_ = 0;
  }

  void begin_scene(const Image& image) {
    if (background_.is_empty()) {
      set_dictionary({&image, 1}, true);
    } else {
      background_.adopt({&image, 1}, options_.columns);
      forget_scene();
    }
    seen_.emplace(most_learned_frames);
  }

  /// The solver takes a thing for background once it covers about a quarter of what is known. So
  /// large things become holes, unless too little would be left or the scene may be new.
  [[nodiscard]] bool hides_things() const {
    return last_share_ > 0.15 && last_share_ < 0.75 && !cuts_.is_in_doubt();
  }

  template <class Frame>
  SeparatedFrame solve(const Frame& frame, bool shows_noise) {
    take(frame);
    const bool is_crowded = hides_things();
    SeparatedFrame result{.optimality = background_.explain(
                              context_, options_.solver, is_crowded ? motion_.sights() : nullptr)};
    noise_.observe(motion_.measure(), shows_noise, is_crowded);
    result.threshold = options_.threshold.value_or(noise_.threshold());
    result.share = motion_.judge(static_cast<float>(result.threshold), options_.settle);
    return result;
  }

  void compose(std::uint8_t* background, std::uint8_t* foreground) {
    frame_.for_each_plane([&](const Plane& plane) {
      return frame_steps::Compose{plane, frame_.light.data(), frame_.clean.data(), background,
                                  foreground};
    });
  }

  void deliver(const GpuFrame& frame, const SeparatedFrame& /*result*/) {
    compose(frame.background, frame.foreground);
    Transfers& transfers = *device_->transfers();
    transfers.copy(frame.mask, motion_.mask().data(), motion_.mask().size());
    transfers.finish();
  }

  void deliver(const Image& /*image*/, SeparatedFrame& result) {
    // The frame's samples are no longer needed, so the background takes their place.
    compose(frame_.samples.data(), foreground_.data());
    result.background = {shape_, frame_.samples.download()};
    result.foreground = {shape_, foreground_.download()};
    result.mask = {{shape_.width, shape_.height}, motion_.mask().download()};
  }

  void keep_up(float threshold) {
    if (seen_) {
      const int* lesson = std::ranges::find(lessons, seen_->offered());
      if (lesson != std::end(lessons)) {
        background_.learn(context_, seen_->items(), options_.columns);
        if (*lesson >= long_lesson && renewal_ > 0) background_.renew(motion_, threshold);
        if (lesson + 1 == std::end(lessons)) seen_.reset();
        return;
      }
    }
    if (renewal_ == 0 || cuts_.is_in_doubt()) return;
    if (++since_renewal_ < renewal_ && !noise_.is_drifting()) return;
    background_.renew(motion_, threshold);
    since_renewal_ = 0;
  }

  Context context_;
  VideoOptions options_;
  ImageShape shape_;
  std::unique_ptr<Device> device_;
  DeviceFrame frame_;
  Motion motion_;
  Background background_;
  Buffer<std::uint8_t> foreground_;
  SensorNoise noise_;
  CutWatch cuts_;
  std::optional<EvenSample<Image>> seen_;  ///< The scene so far, until its last lesson.
  double last_share_ = 0;
  int renewal_ = 0;
  int since_renewal_ = 0;
};

FrameSeparator::FrameSeparator(const Context& context, const VideoOptions& options,
                               const ImageShape& shape)
    : state_(std::make_unique<State>(context, options, shape)) {}
FrameSeparator::~FrameSeparator() = default;
FrameSeparator::FrameSeparator(FrameSeparator&&) noexcept = default;
FrameSeparator& FrameSeparator::operator=(FrameSeparator&&) noexcept = default;

void FrameSeparator::use_dictionary(std::span<const Image> backgrounds) {
  state_->set_dictionary(backgrounds, false);
}

void FrameSeparator::learn_dictionary(std::span<const Image> frames) {
  state_->set_dictionary(frames, true);
}

SeparatedFrame FrameSeparator::separate(const Image& frame) {
  return state_->separate(frame);
}

SeparatedFrame FrameSeparator::separate(const GpuFrame& frame) {
  return state_->separate(frame);
}

std::string FrameSeparator::device() const {
  return state_->device();
}

}  // namespace gapless
