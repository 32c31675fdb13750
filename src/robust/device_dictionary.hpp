#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "gapless/separate.hpp"
#include "kernels/buffer.hpp"

namespace gapless {

/// Vectors in a device's memory, each right after the one before.
template <class T>
struct DeviceVectors {
  const T* values;  ///< NaN marks a hole.
  T* clean;         ///< Gets m, laid out like the values.
  std::int64_t count = 1;
  /// Whether `clean` holds a guess for the fast solver, such as the last frame's result.
  bool is_warm = false;
  /// If not empty, what each vector was divided by, as its clean part will be. In host memory.
  std::span<const double> units;
};

/// A dictionary's thin SVD on a device. Values must be of a size whose squares `T` can sum.
template <class T>
class DeviceDictionary {
 public:
  /// With no columns, until `prepare` gives it some.
  DeviceDictionary(Device& device, std::int64_t length);

  /// Replaces the columns by `count` finite ones in the device's memory, each right after the one
  /// before, and divided by `unit`. They are not needed afterwards.
  void prepare(const T* columns, int count, double unit = 1);

  /// Waits for the results. The context only gives the chance to stop.
  std::vector<Optimality> separate(const Context& context, const SeparationOptions& options,
                                   const DeviceVectors<T>& vectors);

  [[nodiscard]] std::int64_t length() const { return length_; }
  [[nodiscard]] int rank() const { return static_cast<int>(singular_values_.size()); }

 private:
  Device* device_;
  std::int64_t length_;
  Buffer<T> basis_;
  std::vector<double> singular_values_;
  Buffer<double> singular_values_on_device_;
};

extern template class DeviceDictionary<float>;
extern template class DeviceDictionary<double>;

}  // namespace gapless
