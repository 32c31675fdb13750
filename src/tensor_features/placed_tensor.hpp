#pragma once

#include <vector>

#include "gapless/tensor_features.hpp"
#include "tensor_features/sorted_cells.hpp"

namespace gapless {

/// Brings a tensor to a device. A host reads it where it is, so `tensor` must outlive this.
class PlacedTensor {
 public:
  PlacedTensor(Device& device, const SparseTensor& tensor)
      : resident_{tensor.sizes, std::ssize(tensor.indices[0])} {
    for (const std::vector<std::int64_t>& indices : tensor.indices) {
      resident_.indices.push_back(device.is_host() ? indices.data()
                                                   : indices_.emplace_back(device, indices).data());
    }
    if (tensor.values.empty()) return;
    if (!device.is_host()) values_ = Buffer<double>(device, tensor.values);
    resident_.values = device.is_host() ? tensor.values.data() : values_.data();
  }

  [[nodiscard]] const ResidentTensor& resident() const { return resident_; }

 private:
  std::vector<Buffer<std::int64_t>> indices_;
  Buffer<double> values_;
  ResidentTensor resident_;
};

}  // namespace gapless
