#pragma once

#include "gapless/matrix_features.hpp"
#include "kernels/device.hpp"
#include "kernels/pattern_steps.hpp"

namespace gapless {

/// `matrix_features` for a well-formed matrix that lies in the memory of `device`. `on_host` is the
/// same matrix in the host's; it is read only by the cache model, which runs beside the device.
MatrixFeatures device_features(const Context& context, const MatrixFeatureOptions& options,
                               Device& device, const SparsePattern& stored,
                               const SparsePattern& on_host);

}  // namespace gapless
