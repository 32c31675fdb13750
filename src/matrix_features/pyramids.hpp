#pragma once

#include <vector>

#include "core/chosen_features.hpp"
#include "gapless/matrix_features.hpp"
#include "kernels/device.hpp"
#include "kernels/pattern_steps.hpp"

namespace gapless {

/// The chosen histograms and images. Only the largest level of each is counted from the entries:
/// every other is a sum of pairs or squares of cells of the one before.
class PyramidPlan {
 public:
  PyramidPlan(const MatrixFeatureOptions& options, const ChosenFeatures& chosen, std::int64_t rows,
              std::int64_t columns);

  [[nodiscard]] std::int64_t host_bytes() const;
  [[nodiscard]] std::int64_t device_bytes() const;
  /// Over the entries.
  [[nodiscard]] int passes() const;

  [[nodiscard]] std::vector<FeaturePyramid> build(const Context& context, Device& device,
                                                  const SparsePattern& nonzeros) const;

 private:
  struct Planned {
    std::string name;
    bool is_histogram;
    std::vector<CellGrid> levels;
  };

  std::vector<Planned> pyramids_;
};

}  // namespace gapless
