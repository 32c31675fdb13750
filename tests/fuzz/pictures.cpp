// PGM, PPM and Y4M. PNG and JPEG are left to their libraries.
#include "fuzz/target.hpp"
#include "pictures/frame_source.hpp"

namespace gapless::fuzz {
namespace {

Seeds frame_seeds() {
  return {"P2\n# grey\n2 2\n255\n0 10\n20 255\n",
          "P3 2 1 1000 1 2 3 4 5 6\n",
          "P5 2 2 255\nabcd",
          "P6 1 2 65535\nabcdefghijkl",
          "YUV4MPEG2 W2 H2 F25:1 Ip A1:1 Cmono\nFRAME\nabcdFRAME Ip\nefgh",
          "YUV4MPEG2 W3 H3 C420jpeg XCOLORRANGE=FULL\nFRAME\nabcdefghiuuuuvvvv",
          "YUV4MPEG2 W2 H1 C422\nFRAME\nabuv",
          "YUV4MPEG2 W1 H1 C444p10\nFRAME\na\1u\1v\1"};
}

void read_frames(std::string_view bytes) {
  const auto go_on = [] {};
  const auto source = open_frames(as_file(bytes), 1, go_on);
  while (source->next(go_on)) {
  }
}

}  // namespace

std::vector<Target> picture_targets() {
  return {{"frames", frame_seeds, read_frames}};
}

}  // namespace gapless::fuzz
