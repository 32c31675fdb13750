// YUV4MPEG2: a line of fields, then for each frame a line that starts with FRAME, and its planes.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "io/output.hpp"
#include "pictures/frame_source.hpp"

namespace gapless {

constexpr std::string_view y4m_magic = "YUV4MPEG2";

/// Samples of up to 16 bits are rounded to 8, and a plane of transparency is dropped.
std::unique_ptr<FrameSource> open_y4m(const std::string& path, const std::function<void()>& check);

/// The first frame sets the shape. RGB is written as 4:4:4.
class Y4mWriter {
 public:
  /// Takes the rate and the like from `source`.
  Y4mWriter(Output& output, const SourceFacts& source)
      : output_(output), fields_(source.y4m_fields), chroma_(source.y4m_chroma) {}

  void write(const Image& image);

 private:
  Output& output_;
  std::string fields_;
  std::string chroma_;
  bool has_header_ = false;
};

}  // namespace gapless
