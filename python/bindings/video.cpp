#include "gapless/video.hpp"

#include <nanobind/stl/pair.h>

#include <algorithm>
#include <utility>

#include "bindings.hpp"
#include "gapless/error.hpp"

namespace gapless::python {
namespace {

using Samples = AnyArray<const std::uint8_t>;
using Room = AnyArray<std::uint8_t>;

void copy_samples(const Image& image, const Room& room) {
  if (room.size() != image.samples.size())
    throw Error(ErrorKind::bad_option, "no room for a frame");
  std::ranges::copy(image.samples, room.data());
}

/// Takes frames as arrays of height x width, or height x width x 3.
class ArraySeparator {
 public:
  ArraySeparator(const ImageShape& shape, const VideoOptions& options, const Context& context)
      : shape_(shape), separator_(context, options, shape) {}

  void prepare(const std::vector<Samples>& frames, bool are_backgrounds) {
    std::vector<Image> images;
    images.reserve(frames.size());
    for (const Samples& frame : frames) images.push_back(image_of(frame));
    are_backgrounds ? separator_.use_dictionary(images) : separator_.learn_dictionary(images);
  }

  /// Returns the share of the pixels that move, and whether the scene has changed.
  std::pair<double, bool> separate(const Samples& frame, const Room& background,
                                   const Room& foreground, const Room& mask, const OnGpu* gpu) {
    if (gpu != nullptr) {
      const SeparatedFrame facts = separator_.separate(
          GpuFrame{*gpu, frame.data(), background.data(), foreground.data(), mask.data()});
      return {facts.share, facts.is_cut};
    }
    const SeparatedFrame parts = separator_.separate(image_of(frame));
    copy_samples(parts.background, background);
    copy_samples(parts.foreground, foreground);
    copy_samples(parts.mask, mask);
    return {parts.share, parts.is_cut};
  }

  [[nodiscard]] std::string device() const { return separator_.device(); }

 private:
  [[nodiscard]] Image image_of(const Samples& frame) const {
    return {shape_, {frame.data(), frame.data() + frame.size()}};
  }

  ImageShape shape_;
  FrameSeparator separator_;
};

ArraySeparator make_separator(int height, int width, bool is_colour, const std::string& device,
                              int threads, std::optional<int> columns, std::optional<double> alpha,
                              std::optional<double> gap, std::optional<double> threshold,
                              std::optional<int> renew, std::optional<int> settle) {
  VideoOptions options{
      .solver = {.alpha = alpha, .tolerance = gap}, .threshold = threshold, .renew = renew};
  options.columns = columns.value_or(options.columns);
  options.settle = settle.value_or(options.settle);
  return {{width, height, is_colour ? Pixels::rgb : Pixels::grey},
          options,
          context_of(device, threads)};
}

}  // namespace

void bind_video(nb::module_& module) {
  using namespace nb::literals;
  const nb::call_guard<nb::gil_scoped_release> unlocked;
  nb::class_<ArraySeparator>(module, "Separator")
      .def_static("of", make_separator, "height"_a, "width"_a, "is_colour"_a, "device"_a = "auto",
                  "threads"_a = 0, "columns"_a = nb::none(), "alpha"_a = nb::none(),
                  "gap"_a = nb::none(), "threshold"_a = nb::none(), "renew"_a = nb::none(),
                  "settle"_a = nb::none(), unlocked)
      .def("prepare", &ArraySeparator::prepare, unlocked)
      .def("separate", &ArraySeparator::separate, "frame"_a, "background"_a, "foreground"_a,
           "mask"_a, "gpu"_a.none(), unlocked)
      .def("device", &ArraySeparator::device);
}

}  // namespace gapless::python
