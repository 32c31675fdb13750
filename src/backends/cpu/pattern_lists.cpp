// The moments of the lists, and the tallies that narrow down their medians.
#include <array>
#include <mutex>

#include "backends/cpu/pattern.hpp"
#include "backends/cpu/pattern_blocks.hpp"

namespace gapless {
namespace {

/// `for_keys(begin, end, note)` calls `note(key)` for a range of the `count` members.
template <class ForKeys>
KeyTally tally_keys(int threads, std::int64_t count, std::int64_t grain, const KeyWindow window,
                    ForKeys for_keys) {
  KeyTally all{std::vector<std::int64_t>(window.bins())};
  std::mutex all_mutex;
  parallel_ranges(threads, count, grain, [&](std::int64_t begin, std::int64_t end) {
    std::vector<std::uint32_t> counts(window.bins());
    const std::uint64_t low = window.low;
    const std::uint64_t width = window.high - low;
    const int shift = window.shift;
    // Measured from `low`, keys below the window wrap round to the top, in their order.
    std::uint64_t before = 0;
    std::uint64_t least = width;
    std::uint64_t most = 0;
    for_keys(begin, end, [&](std::uint64_t key) {
      const std::uint64_t offset = key - low;
      before = std::max(before, offset);
      if (offset > width) return;
      ++counts[offset >> shift];
      least = std::min(least, offset);
      most = std::max(most, offset);
    });
    const std::scoped_lock lock(all_mutex);
    if (before + low < low) all.before = std::max(all.before, before + low);
    if (least > most || counts[least >> shift] == 0) return;
    all.least = std::min(all.least, least + low);
    all.most = std::max(all.most, most + low);
    for (auto bin = least >> shift; bin <= most >> shift; ++bin) all.counts[bin] += counts[bin];
  });
  return all;
}

}  // namespace

KeyTally CpuPatterns::tally_distances(const SparsePattern& pattern, const KeyWindow& window) {
  const auto for_keys = [&](std::int64_t begin, std::int64_t end, auto note) {
    std::array<std::uint32_t, EntryBlock::most> picked;
    for_entry_blocks(pattern.rows, begin, end, [&](const EntryBlock& block) {
      const int count = engine_.set->patterns->pick(block, window.low, window.high, picked.data());
      for (int at = 0; at < count; ++at) note(picked[at]);
    });
  };
  return tally_keys(engine_.threads, pattern.entries(), entries_per_task, window, for_keys);
}

KeyTally CpuPatterns::tally(const RowList& list, const KeyWindow& window) {
  return tally_keys(engine_.threads, list.rows, rows_per_task, window,
                    [list](std::int64_t top, std::int64_t end, auto note) {
                      for (std::int64_t row = top; row < end; ++row) note(list.key(row));
                    });
}

ListMoments CpuPatterns::moments(const RowList& list, double centre) {
  const auto parts = engine_.map_ranges(list.rows, rows_per_task, [&](auto top, auto end) {
    ListMoments part;
    for (std::int64_t row = top; row < end; ++row) {
      const std::uint64_t key = list.key(row);
      if (key != no_key) part.add(key, list.value_of(key), centre);
    }
    return part;
  });
  ListMoments all;
  for (const ListMoments& part : parts) {
    all.count += part.count;
    all.sum += part.sum;
    all.count_below += part.count_below;
    all.squares_below += part.squares_below;
    all.count_above += part.count_above;
    all.squares_above += part.squares_above;
    all.least_key = std::min(all.least_key, part.least_key);
    all.most_key = std::max(all.most_key, part.most_key);
  }
  return all;
}

}  // namespace gapless
