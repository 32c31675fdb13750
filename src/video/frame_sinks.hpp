#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "gapless/files.hpp"
#include "pictures/frame_source.hpp"

namespace gapless {

/// Where frames go, on threads of its own. Each comes as several images of one size.
class FrameSink {
 public:
  virtual ~FrameSink() = default;

  /// While it waits it calls `check`, which may throw.
  virtual void write(std::string stem, std::vector<Image> images,
                     const std::function<void()>& check) = 0;
  /// Waits until all is written.
  virtual void finish() = 0;
  /// Lets a folder appear; a stream does so with its `Outputs`. Returns warnings.
  virtual std::vector<std::string> publish() { return {}; }
};

/// A stream has the images side by side. A folder has one of `folders` for each.
std::unique_ptr<FrameSink> open_sink(const Context& context, const std::string& path,
                                     const std::vector<std::string>& folders,
                                     const SourceFacts& source, Outputs& outputs);

/// Refuses an output file that is one of `inputs`.
void protect_inputs(const std::string& output, const std::vector<std::string>& inputs);

}  // namespace gapless
