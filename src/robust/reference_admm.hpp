#pragma once

#include <span>
#include <vector>

#include "kernels/robust.hpp"
#include "robust/device_dictionary.hpp"

namespace gapless {

/// ADMM on L = [M | x - e], one vector after another. Each iteration shrinks the singular values of
/// the whole matrix: its Gram matrix and its update on the device, and the small SVD on the host.
template <class T>
std::vector<Optimality> reference_admm(const Context& context, Device& device,
                                       const Columns<const T>& basis,
                                       std::span<const double> singular_values,
                                       const AdmmSettings& settings,
                                       const DeviceVectors<T>& vectors);

}  // namespace gapless
