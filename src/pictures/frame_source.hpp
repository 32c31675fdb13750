#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gapless/image.hpp"

namespace gapless {

struct SourceFrame {
  Image image;
  std::string stem;       ///< For the files that are made of it.
  double share_read = 0;  ///< Of its source, if the end of that is known.
};

/// What a source knows before its first frame.
struct SourceFacts {
  std::string name;    ///< As messages call it.
  std::string format;  ///< Such as "Y4M".
  ImageShape shape;
  std::string y4m_fields = " F25:1 Ip A1:1";  ///< Those that an output should repeat.
  std::string y4m_chroma;                     ///< Empty unless it says where chroma is sited.
  std::vector<std::string> files;             ///< Every one that it reads.
};

/// Frames of one shape, in order. Errors name the file.
class FrameSource {
 public:
  virtual ~FrameSource() = default;

  /// Nothing after the last. While it waits it calls `check`, which may throw.
  virtual std::optional<SourceFrame> next(const std::function<void()>& check) = 0;

  [[nodiscard]] const SourceFacts& facts() const { return facts_; }
  /// Complete once the last frame has been read.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 protected:
  /// Keeps only the first of each `kind`.
  void warn_once(const std::string& file, const std::string& kind);
  void warn_of_depth(const std::string& file);

  SourceFacts facts_;
  std::vector<std::string> warnings_;
};

/// A folder of images, one image, or a Y4M stream; "-" is standard input.
std::unique_ptr<FrameSource> open_frames(const std::string& path, int threads,
                                         const std::function<void()>& check);

}  // namespace gapless
