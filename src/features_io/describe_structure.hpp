#pragma once

#include <string>
#include <vector>

#include "gapless/feature_files.hpp"

namespace gapless {

struct Described {
  FileFeatures features;
  std::vector<FeaturePyramid> pyramids;  ///< If images are wanted.
  std::vector<std::string> warnings;     ///< Each names the file.
};

/// Finds what `paths` will show of one input. Takes the names of its vertices from `file`.
Described describe_structure(const Context& context, const FeatureOptions& options,
                             const FeaturePaths& paths, const std::string& path,
                             StructureFile& file);

}  // namespace gapless
