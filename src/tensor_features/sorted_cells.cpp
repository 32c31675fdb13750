#include "tensor_features/sorted_cells.hpp"

#include <numeric>
#include <utility>

#include "core/arithmetic.hpp"
#include "core/huge_pages.hpp"
#include "core/require.hpp"

namespace gapless {

using namespace tensor_steps;

SortedCells::SortedCells(Device& device, const ResidentTensor& tensor)
    : device_(device),
      layout_(tensor.sizes),
      count_(tensor.entries),
      spare_(new_column()),
      groups_(device, ceil_div(count_ + 1, places_per_tile) * groups_per_tile),
      tiles_(device, ceil_div(count_ + 1, places_per_tile)) {
  pack(tensor);
  if (columns_.size() > 1) spare_carried_ = new_column();
  std::vector<int> modes(layout_.modes());
  std::iota(modes.begin(), modes.end(), 0);
  sort(layout_.sorts_by(modes));
  keep_nonzeros();
}

std::int64_t SortedCells::bytes_per_entry(const CellLayout& layout, bool has_values) {
  const int columns = layout.words() + has_values;
  constexpr int marks_and_counters = 2;
  return (columns + (columns > 2 ? 4 : columns)) * std::int64_t{sizeof(Word)} + marks_and_counters;
}

SortedCells::Column SortedCells::new_column() const {
  Column column(device_, count_ + 1);  // A list of runs has one start more than there are runs.
  if (device_.is_host()) prefer_huge_pages(column.data(), column.size() * sizeof(Word));
  return column;
}

void SortedCells::pack(const ResidentTensor& tensor) {
  TensorKernels& kernels = device_.tensors();
  for (int word = 0; word < layout_.words(); ++word) {
    PackIndices step{columns_.emplace_back(new_column()).data()};
    for (int mode = 0; mode < layout_.modes(); ++mode) {
      if (layout_.bits(mode).word != word) continue;
      step.modes[step.count++] = {tensor.indices[mode], static_cast<Word>(layout_.size(mode)),
                                  layout_.bits(mode).low};
    }
    require_input(kernels.for_each(count_, step) == 0,
                  "the tensor has an index that is negative, or not below the size of its mode");
  }
  // Values of one sign cannot cancel, and are left behind.
  if (tensor.values != nullptr && kernels.for_each(count_, FindSigns{tensor.values}) ==
                                      (FindSigns::not_positive | FindSigns::not_negative)) {
    kernels.for_each(count_, PackValues{tensor.values, columns_.emplace_back(new_column()).data()});
  }
}

void SortedCells::keep_nonzeros() {
  const int words = layout_.words();
  SortedEntries sorted{count_, std::ssize(columns_) > words ? columns_.back().data() : nullptr};
  for (int word = 0; word < words; ++word) sorted.words[sorted.count++] = columns_[word].data();
  if (sorted.values != nullptr) {
    device_.tensors().for_each(count_ / SortedEntries::batch, SumBatches{sorted});
  }
  mark(count_, MarkNonzeros{sorted});
  columns_.resize(words);
  if (words == 1) spare_carried_ = {};
  if (marked_.on[fine] == count_) return;
  for (Column& column : columns_) {
    device_.tensors().for_marks(marks(), fine, KeepWords{column.data(), spare_.data()});
    std::swap(column, spare_);
  }
  count_ = marked_.on[fine];
}

void SortedCells::sort_pair(const BitSpan& bits, Column& keys, Column* carried) {
  Sorting sorting{count_, bits.low, bits.end, {keys.data(), spare_.data()}, {}};
  if (carried != nullptr) {
    sorting.carried[0] = carried->data();
    sorting.carried[1] = spare_carried_.data();
  }
  if (!device_.tensors().sort(sorting)) return;
  std::swap(keys, spare_);
  if (carried != nullptr) std::swap(*carried, spare_carried_);
}

void SortedCells::sort(const std::vector<BitSpan>& sorts) {
  if (columns_.size() <= 2 || sorts.empty()) {
    for (const BitSpan& bits : sorts) {
      sort_pair(bits, columns_[bits.word],
                columns_.size() == 2 ? &columns_[1 - bits.word] : nullptr);
    }
    return;
  }
  // Wider cells stay where they are while their places are sorted.
  TensorKernels& kernels = device_.tensors();
  Column keys = new_column();
  Column places = new_column();
  kernels.for_each(count_, NumberPlaces{places.data()});
  for (const BitSpan& bits : sorts) {
    kernels.for_each(count_, GatherWords{columns_[bits.word].data(), places.data(), keys.data()});
    sort_pair(bits, keys, &places);
  }
  for (Column& column : columns_) {
    kernels.for_each(count_, GatherWords{column.data(), places.data(), spare_.data()});
    std::swap(column, spare_);
  }
}

void SortedCells::mark(std::int64_t places, const Marking& step) {
  device_.tensors().mark(places, step, groups_.data(), tiles_.data());
  std::vector<MarkCounts> tiles(ceil_div(places, places_per_tile));
  device_.download(tiles.data(), tiles_.data(), tiles.size() * sizeof(MarkCounts));
  marked_places_ = places;
  marked_ = {};
  for (MarkCounts& tile : tiles) {
    for (int level = 0; level < levels; ++level) {
      marked_.on[level] += std::exchange(tile.on[level], marked_.on[level]);
    }
  }
  tiles_.upload(tiles);
}

void SortedCells::mark_runs(std::span<const int> modes) {
  MarkRuns step{count_};
  for (const int mode : modes.first(modes.size() - 1)) {
    const BitSpan& bits = layout_.bits(mode);
    step.fields[step.count++] = {columns_[bits.word].data(), (Word{1} << (bits.end - bits.low)) - 1,
                                 static_cast<Word>(layout_.size(mode) - 1), bits.low};
  }
  mark(count_ + 1, step);
}

Marks SortedCells::marks() const {
  return {marked_places_, groups_.data(), tiles_.data()};
}

RunList SortedCells::list_runs(int level) {
  device_.tensors().for_marks(marks(), level, ListStarts{spare_.data()});
  return {marked_.on[level] - 1, spare_.data(), nullptr};
}

}  // namespace gapless
