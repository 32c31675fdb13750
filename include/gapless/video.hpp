// Frames from a fixed camera, each split into its background and what moves before it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "gapless/context.hpp"
#include "gapless/image.hpp"
#include "gapless/on_gpu.hpp"
#include "gapless/separate.hpp"

namespace gapless {

struct VideoOptions {
  int columns = 15;          ///< Of a dictionary that is learned; at most 64.
  SeparationOptions solver;  ///< For each frame. Its tolerance is 1e-3 by default.
  /// The difference, of 255, above which a pixel moves. By default it follows from the noise.
  std::optional<double> threshold;
  /// Frames between two renewals of the dictionary, or 0 for none. By default 10, but a dictionary
  /// that was given is kept.
  std::optional<int> renew;
  int settle = 150;  ///< Frames after which a thing that stands still is background; 0 is never.
};

struct SeparatedFrame {
  Image background;
  Image foreground;      ///< How far each pixel is from its background: black where it is not.
  Image mask;            ///< Grey: 255 where something moves, and else 0.
  double share = 0;      ///< Of the pixels that move.
  double threshold = 0;  ///< Of 255.
  Optimality optimality;
  bool is_cut = false;  ///< The scene has changed, and is learned anew from this frame on.
};

/// A frame in the memory of a GPU, and room there for its parts. Each is laid out as the samples
/// of that image in `SeparatedFrame`.
struct GpuFrame {
  OnGpu gpu;
  const std::uint8_t* samples = nullptr;
  std::uint8_t* background = nullptr;
  std::uint8_t* foreground = nullptr;
  std::uint8_t* mask = nullptr;
};

/// Takes frames one by one, in memory that does not grow. Without a dictionary it starts from its
/// first frame, and learns a better one as more arrive.
class FrameSeparator {
 public:
  /// The context is kept.
  FrameSeparator(const Context& context, const VideoOptions& options, const ImageShape& shape);
  ~FrameSeparator();
  FrameSeparator(FrameSeparator&&) noexcept;
  FrameSeparator& operator=(FrameSeparator&&) noexcept;

  /// From 1 to 64 pictures of the background alone, repeated as often as they fit in `columns`.
  void use_dictionary(std::span<const Image> backgrounds);
  /// Learns by principal component pursuit from frames in which things may move, such as the first
  /// few hundred. Of many it takes an even sample.
  void learn_dictionary(std::span<const Image> frames);

  SeparatedFrame separate(const Image& frame);
  /// The separator must run on that GPU. The result's images are empty. Only the frames that a
  /// new scene is learned from reach the host.
  SeparatedFrame separate(const GpuFrame& frame);

  /// As `--device` spells it.
  [[nodiscard]] std::string device() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace gapless
