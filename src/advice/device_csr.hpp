#pragma once

#include <span>

#include "core/huge_pages.hpp"
#include "gapless/matrix.hpp"
#include "kernels/buffer.hpp"
#include "kernels/products.hpp"

namespace gapless {

/// Zeros, in the same kind of pages for every format.
template <class T>
Buffer<T> cleared_array(Device& device, std::int64_t size) {
  Buffer<T> array(device, size);
  if (device.is_host()) prefer_huge_pages(array.data(), size * sizeof(T));
  device.products().clear(array.data(), size * std::int64_t{sizeof(T)});
  return array;
}

template <class T>
Buffer<T> copied_array(Device& device, std::span<const T> host) {
  Buffer<T> array = cleared_array<T>(device, std::ssize(host));
  array.upload(host);
  return array;
}

/// A matrix of fewer than 2^31 rows and entries on a device, cut into that device's tiles.
class DeviceCsr {
 public:
  DeviceCsr(Device& device, const SparseMatrix& pattern, std::span<const double> values);

  [[nodiscard]] CsrArrays arrays() const;

 private:
  Buffer<std::int32_t> starts_;
  Buffer<std::int32_t> columns_;
  Buffer<double> values_;
  Buffer<RowTile> tiles_;
  Buffer<double> piece_sums_;
  Buffer<unsigned> arrivals_;
};

}  // namespace gapless
