#include "table/label_index.hpp"

#include <functional>

namespace gapless {

std::int32_t LabelIndex::add(std::string_view label) {
  // Sorted files repeat a label or walk through the same list again, which needs no hashing.
  const std::int32_t expected = last_ + stride_;
  if (expected >= 0 && expected < size() && labels_[expected] == label) return last_ = expected;

  std::int32_t number = slots_[slot_of(label)];
  if (number == vacant) {
    number = size();
    labels_.emplace_back(label);
    const bool crowded = 2 * labels_.size() > slots_.size();
    if (crowded) slots_.assign(2 * slots_.size(), vacant);
    for (std::int32_t each = crowded ? 0 : number; each <= number; ++each) {
      slots_[slot_of(labels_[each])] = each;
    }
  }
  stride_ = number == last_ ? 0 : 1;
  return last_ = number;
}

std::optional<std::int32_t> LabelIndex::find(std::string_view label) const {
  const std::int32_t number = slots_[slot_of(label)];
  return number == vacant ? std::nullopt : std::optional(number);
}

std::size_t LabelIndex::slot_of(std::string_view label) const {
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = std::hash<std::string_view>()(label) & mask;
  while (slots_[slot] != vacant && labels_[slots_[slot]] != label) slot = (slot + 1) & mask;
  return slot;
}

}  // namespace gapless
