#pragma once

#include <mutex>
#include <variant>

#include "kernels/device.hpp"
#include "table/cell_store.hpp"

namespace gapless {

/// A dense table in a device's memory. While it is read, nothing else may use the device.
class DeviceCells final : public CellStore {
 public:
  using Values = std::variant<double*, float*>;

  DeviceCells(Device& device, Values values, std::int64_t rows, std::int64_t columns)
      : CellStore(rows, columns), device_(device), values_(values) {}

  [[nodiscard]] Matrix block(RowRange rows, ColumnRange columns) const override;

  [[nodiscard]] Device& device() const { return device_; }
  [[nodiscard]] Values values() const { return values_; }

 private:
  Device& device_;
  Values values_;
  mutable std::mutex mutex_;
};

}  // namespace gapless
