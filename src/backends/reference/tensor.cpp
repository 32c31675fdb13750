#include "backends/reference/tensor.hpp"

#include <numeric>
#include <vector>

#include "kernels/tensor.hpp"

namespace gapless {
namespace {

using namespace tensor_steps;

class ReferenceTensors final : public TensorKernels {
 public:
  unsigned for_each(std::int64_t count, const Plain& step) override {
    unsigned bits = 0;
    for (std::int64_t at = 0; at < count; ++at) {
      bits |= std::visit([&](const auto& take) { return take(at); }, step);
    }
    return bits;
  }

  bool sort(const Sorting& sorting) override {
    const auto bits_of = [&](std::int64_t at) {
      return sorting.keys[0][at] << (64 - sorting.end_bit) >>
             (64 - sorting.end_bit + sorting.low_bit);
    };
    std::vector<std::int64_t> order(sorting.count);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, bits_of);
    for (std::int64_t at = 0; at < sorting.count; ++at) {
      sorting.keys[1][at] = sorting.keys[0][order[at]];
      if (sorting.carried[0] != nullptr) sorting.carried[1][at] = sorting.carried[0][order[at]];
    }
    return true;
  }

  void mark(std::int64_t places, const Marking& step, MarkGroup* groups,
            MarkCounts* tiles) override {
    for (std::int64_t place = 0; place < places; ++place) {
      const Mark mark = std::visit([&](const auto& take) { return take(place); }, step);
      MarkCounts& tile = tiles[place / places_per_tile];
      MarkGroup& group = groups[place / places_per_group];
      const int bit = place % places_per_group;
      if (place % places_per_tile == 0) tile = {};
      if (bit == 0) group = {};
      for (int level = 0; level < levels; ++level) {
        if (bit == 0) group.earlier[level] = tile.on[level];
        group.is_set[level] |= unsigned{mark.is_set[level]} << bit;
        group.is_adjacent[level] |= unsigned{mark.is_adjacent[level]} << bit;
        tile.on[level] += mark.is_set[level];
      }
    }
  }

  void for_marks(const Marks& marks, int level, const OnMarks& step) override {
    for (std::int64_t place = 0, number = 0; place < marks.places; ++place) {
      const MarkGroup& group = marks.groups[place / places_per_group];
      const unsigned bit = 1U << place % places_per_group;
      if ((group.is_set[level] & bit) == 0) continue;
      const bool is_adjacent = (group.is_adjacent[level] & bit) != 0;
      std::visit([&](const auto& take) { take(number++, place, is_adjacent); }, step);
    }
  }

  Tally tally(const RunList& list) override {
    Tally tally;
    for (std::int64_t run = 0; run <= list.runs; ++run) list(run, tally);
    return tally;
  }
};

}  // namespace

std::shared_ptr<TensorKernels> make_reference_tensors() {
  return std::make_shared<ReferenceTensors>();
}

}  // namespace gapless
