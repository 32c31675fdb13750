#pragma once

#include <span>
#include <vector>

#include "kernels/buffer.hpp"
#include "kernels/tensor.hpp"
#include "tensor_features/cell_layout.hpp"

namespace gapless {

/// A `SparseTensor` whose arrays are in a device's memory.
struct ResidentTensor {
  std::vector<std::int64_t> sizes;
  std::int64_t entries = 0;
  std::vector<const std::int64_t*> indices;
  const double* values = nullptr;
};

/// The nonzero cells of a tensor, each once. They start in the order of all modes in turn.
class SortedCells {
 public:
  /// There must be an entry.
  SortedCells(Device& device, const ResidentTensor& tensor);

  /// A bound on the memory that is taken for each entry.
  static std::int64_t bytes_per_entry(const CellLayout& layout, bool has_values);

  [[nodiscard]] const CellLayout& layout() const { return layout_; }
  [[nodiscard]] std::int64_t count() const { return count_; }

  void sort(const std::vector<BitSpan>& sorts);
  /// Marks the fibers and slices of the present order, which is that of `modes`.
  void mark_runs(std::span<const int> modes);
  [[nodiscard]] tensor_steps::Marks marks() const;
  /// The marked runs of a level. The list lasts until the next one, or the next sort.
  tensor_steps::RunList list_runs(int level);

 private:
  using Column = Buffer<tensor_steps::Word>;

  [[nodiscard]] Column new_column() const;
  void pack(const ResidentTensor& tensor);
  void keep_nonzeros();
  void sort_pair(const BitSpan& bits, Column& keys, Column* carried);
  void mark(std::int64_t places, const tensor_steps::Marking& step);

  Device& device_;
  CellLayout layout_;
  std::int64_t count_;
  std::vector<Column> columns_;  ///< The words, and at first perhaps the values.
  Column spare_;
  Column spare_carried_;
  Buffer<tensor_steps::MarkGroup> groups_;
  Buffer<tensor_steps::MarkCounts> tiles_;
  std::int64_t marked_places_ = 0;
  tensor_steps::MarkCounts marked_{};
};

}  // namespace gapless
