// The histograms and images of a matrix as files.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "gapless/matrix_features.hpp"
#include "pictures/staged_folders.hpp"

namespace gapless {

/// White is empty. Any other cell can be seen, and the fullest is the darkest. A cell takes `zoom`
/// pixels each way.
std::string density_png(const DenseMatrix<double>& cells, int zoom);

/// A folder whose files appear together.
class ImageFolder {
 public:
  /// With `has_prefixes`, each name begins with that of its input.
  ImageFolder(const std::string& path, bool has_prefixes);

  /// Writes each level as .npy and .png, and returns their number.
  std::int64_t add(const Context& context, const std::string& input,
                   const std::vector<FeaturePyramid>& pyramids);
  /// Returns warnings.
  std::vector<std::string> publish() { return folder_.publish(); }

 private:
  std::string prefix_for(const std::string& input);

  StagedFolders folder_;
  bool has_prefixes_;
  std::set<std::string> prefixes_;
};

}  // namespace gapless
