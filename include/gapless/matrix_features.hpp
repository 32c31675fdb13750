// The structure of a sparse matrix, in numbers and pictures. docs/features.md defines each feature.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "gapless/context.hpp"
#include "gapless/feature.hpp"
#include "gapless/matrix.hpp"

namespace gapless {

struct MatrixFeatureOptions {
  /// The scalars and pyramids to find; work for the others is left out. Empty means every scalar.
  std::vector<std::string> only;
  /// Adds every pyramid, unless `only` names some.
  bool with_pyramids = false;
  int line_size = 8;          ///< The elements in a line of the group and cache models.
  int cache_lines = 512;      ///< The lines of the cache model.
  int min_size = 16;          ///< The side of the smallest image, and the shortest histogram.
  int max_size = 4096;        ///< The side of the largest image.
  std::int64_t max_bins = 0;  ///< Leaves out longer histograms, `row_hist` too. 0 means no limit.
};

/// A histogram or an image at several sizes, the largest first. A small matrix may have none.
struct FeaturePyramid {
  std::string name;
  bool is_histogram = false;  ///< Then each level is one row of counts; else cells are from 0 to 1.
  std::vector<DenseMatrix<double>> levels;
};

struct MatrixFeatures {
  std::vector<Feature> scalars;          ///< In the order of `matrix_scalar_names`.
  std::vector<FeaturePyramid> pyramids;  ///< In the order of `matrix_pyramid_names`.
  std::string device;
};

const std::vector<std::string>& matrix_scalar_names();
const std::vector<std::string>& matrix_pyramid_names();

/// Empty `values` mean a pattern, in which every entry is a nonzero. Stored zeros count only in
/// `stored_zeros`, `lower_bandwidth`, `upper_bandwidth`, `diagonal_count` and `pattern_symmetry`.
MatrixFeatures matrix_features(const Context& context, const MatrixFeatureOptions& options,
                               const SparseMatrix& matrix);

}  // namespace gapless
