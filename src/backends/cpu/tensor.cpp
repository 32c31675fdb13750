#include "backends/cpu/tensor.hpp"

#include <atomic>
#include <vector>

#include "backends/cpu/tensor_sort.hpp"

namespace gapless {
namespace {

using namespace tensor_steps;

constexpr std::int64_t places_per_task = 8 * places_per_tile;

// Each step is a copy, so that the compiler knows no store can change it.
template <class Step>
[[gnu::flatten]] unsigned take_range(const Step step, std::int64_t begin, std::int64_t end) {
  unsigned bits = 0;
  for (std::int64_t at = begin; at < end; ++at) bits |= step(at);
  return bits;
}

template <class Step>
[[gnu::flatten]] MarkCounts mark_tile(const Step step, std::int64_t begin, std::int64_t end,
                                      MarkGroup* groups) {
  MarkCounts counts{};
  for (std::int64_t first = begin; first < end; first += places_per_group) {
    MarkGroup group{};
    for (std::int64_t place = std::min(first + places_per_group, end) - 1; place >= first;
         --place) {
      const Mark mark = step(place);
      for (int level = 0; level < levels; ++level) {
        group.is_set[level] = 2 * group.is_set[level] + mark.is_set[level];
        group.is_adjacent[level] = 2 * group.is_adjacent[level] + mark.is_adjacent[level];
      }
    }
    for (int level = 0; level < levels; ++level) {
      group.earlier[level] = counts.on[level];
      counts.on[level] += count_bits(group.is_set[level]);
    }
    groups[first / places_per_group] = group;
  }
  return counts;
}

template <class Step>
void take_marks(const Step step, const Marks& marks, int level, std::int64_t begin,
                std::int64_t end) {
  std::int64_t number = marks.count_before(level, begin);
  for (std::int64_t first = begin; first < end; first += places_per_group) {
    const MarkGroup& group = marks.groups[first / places_per_group];
    for (std::uint32_t left = group.is_set[level]; left != 0; left &= left - 1) {
      const int bit = std::countr_zero(left);
      step(number++, first + bit, (group.is_adjacent[level] >> bit & 1) != 0);
    }
  }
}

class CpuTensors final : public TensorKernels {
 public:
  explicit CpuTensors(int threads) : threads_(threads) {}

  unsigned for_each(std::int64_t count, const Plain& step) override {
    std::atomic<unsigned> bits = 0;
    parallel_ranges(threads_, count, places_per_task, [&](std::int64_t begin, std::int64_t end) {
      bits |= std::visit([&](const auto& take) { return take_range(take, begin, end); }, step);
    });
    return bits;
  }

  bool sort(const Sorting& sorting) override { return RadixSort(threads_, sorting).run(); }

  void mark(std::int64_t places, const Marking& step, MarkGroup* groups,
            MarkCounts* tiles) override {
    parallel_ranges(threads_, places, places_per_tile, [&](std::int64_t begin, std::int64_t end) {
      tiles[begin / places_per_tile] =
          std::visit([&](const auto& take) { return mark_tile(take, begin, end, groups); }, step);
    });
  }

  void for_marks(const Marks& marks, int level, const OnMarks& step) override {
    parallel_ranges(
        threads_, marks.places, places_per_task, [&](std::int64_t begin, std::int64_t end) {
          std::visit([&](const auto& take) { take_marks(take, marks, level, begin, end); }, step);
        });
  }

  Tally tally(const RunList& list) override {
    std::vector<Tally> parts(ceil_div(list.runs + 1, places_per_task));
    parallel_ranges(threads_, list.runs + 1, places_per_task,
                    [&parts, list](std::int64_t begin, std::int64_t end) {
                      Tally part;
                      for (std::int64_t run = begin; run < end; ++run) list(run, part);
                      parts[begin / places_per_task] = part;
                    });
    Tally whole;
    for (const Tally& part : parts) whole.add(part);
    return whole;
  }

 private:
  int threads_;
};

}  // namespace

std::shared_ptr<TensorKernels> make_cpu_tensors(int threads) {
  return std::make_shared<CpuTensors>(threads);
}

}  // namespace gapless
