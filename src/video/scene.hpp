#pragma once

#include <array>
#include <vector>

#include "core/random.hpp"
#include "gapless/video_files.hpp"

namespace gapless {

/// A street with cars and walkers. The daylight swells and fades, and a cloud's shade drifts over.
class Scene {
 public:
  using Colour = std::array<float, 3>;

  struct Shot {
    Image image;  ///< Grey or RGB.
    Image mask;
  };

  Scene(const Context& context, const SceneOptions& options);

  /// The same for one seed, in whatever order frames are asked for.
  [[nodiscard]] Shot shot(int frame) const;

 private:
  /// Places and sizes are shares of the frame's width and height.
  struct Mover {
    bool is_car;
    double start, speed, top, width, height;
    Colour colour;
  };

  [[nodiscard]] Colour still_colour(int x, int y) const;
  void paint_movers(int frame, int y, std::vector<Colour>& row, std::uint8_t* mask) const;

  SceneOptions options_;
  int threads_;
  Random layout_;
  Random grain_;
  Random noise_;
  std::vector<Colour> still_;
  std::vector<Mover> movers_;
};

}  // namespace gapless
