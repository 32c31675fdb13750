#include "mapping/tile_slots.hpp"

#include <algorithm>
#include <atomic>

#include "core/arithmetic.hpp"
#include "core/parallel.hpp"

namespace gapless {
namespace {

/// One thread sums a run, so a target with more slots than this has several.
constexpr int longest_run = 32;

/// The slots of one worker.
class SlotTable {
 public:
  SlotTable(std::span<const std::int32_t> targets, std::int64_t pack, const TilePlan& plan,
            std::int64_t worker)
      : targets_(targets), pack_(pack), plan_(plan), worker_(worker) {}

  /// Finds how many slots each target needs. False as soon as they are more than `room`.
  bool count(std::int64_t room) {
    return for_each_value([&](std::int64_t, Entry& entry) {
      if (entry.seen == entry.slots) {
        ++entry.slots;
        ++slots_;
      }
      return slots_ <= room;
    });
  }

  /// Runs go by target, so that the totals of neighbouring targets are read together.
  void list_runs(std::vector<TileRun>& runs, std::vector<std::int32_t>& run_targets) {
    std::vector<std::int32_t> met;
    for (const Entry& entry : entries_) {
      if (entry.target != no_target) met.push_back(entry.target);
    }
    std::ranges::sort(met);
    int next = 0;
    for (const std::int32_t target : met) {
      Entry& entry = entry_of(target);
      entry.first_slot = static_cast<std::uint16_t>(next);
      entry.round = -1;
      for (const int end = next + entry.slots; next < end;) {
        const int size = std::min(longest_run, end - next);
        runs.push_back({static_cast<std::uint16_t>(next), static_cast<std::uint16_t>(size)});
        run_targets.push_back(target);
        next += size;
      }
    }
  }

  void assign(std::vector<std::uint16_t>& slots) {
    for_each_value([&](std::int64_t at, const Entry& entry) {
      slots[at] = entry.first_slot + entry.seen;
      return true;
    });
  }

  [[nodiscard]] int slots() const { return slots_; }

 private:
  struct Entry {
    std::int32_t target = no_target;
    std::int32_t round = -1;
    std::uint16_t seen = 0;  ///< The target's values so far in that round.
    std::uint16_t slots = 0;
    std::uint16_t first_slot = 0;
  };
  /// Twice as many entries as there can be slots.
  static constexpr int entry_bits = 17;

  Entry& entry_of(std::int32_t target) {
    std::uint32_t at = static_cast<std::uint32_t>(target) * 0x9e3779b1U >> (32 - entry_bits);
    while (entries_[at].target != target && entries_[at].target != no_target) {
      at = (at + 1) % (1U << entry_bits);
    }
    entries_[at].target = target;
    return entries_[at];
  }

  template <class Visit>
  bool for_each_value(Visit visit) {
    for (int index = plan_.first_rounds[worker_]; index < plan_.first_rounds[worker_ + 1];
         ++index) {
      const TileRound round = plan_.rounds[index];
      const std::int64_t first = (round.step * plan_.shape.step_packs + round.first_pack) * pack_;
      const std::int64_t end = std::min(first + round.packs * pack_, std::ssize(targets_));
      for (std::int64_t at = first; at < end; ++at) {
        if (targets_[at] == no_target) continue;
        Entry& entry = entry_of(targets_[at]);
        entry.seen = entry.round == index ? entry.seen + 1 : 0;
        entry.round = index;
        if (!visit(at, entry)) return false;
      }
    }
    return true;
  }

  std::span<const std::int32_t> targets_;
  std::int64_t pack_;
  const TilePlan& plan_;
  std::int64_t worker_;
  std::vector<Entry> entries_ = std::vector<Entry>(1 << entry_bits);
  int slots_ = 0;
};

}  // namespace

bool assign_slots(int threads, std::span<const std::int32_t> targets, std::int64_t pack,
                  std::int64_t room, TilePlan& plan) {
  struct Share {
    int slots = 0;
    std::vector<TileRun> runs;
    std::vector<std::int32_t> run_targets;
  };
  room = std::min<std::int64_t>(room, tiling::unused);
  if (!SlotTable(targets, pack, plan, 0).count(room)) return false;  // Before memory is spent.

  // A GPU copies slots by whole packs of bytes too.
  plan.slots.assign(round_up(std::ssize(targets), tiling::pack_bytes), tiling::unused);
  std::vector<Share> shares(plan.shape.workers);
  std::atomic<bool> fits = true;
  parallel_for(threads, plan.shape.workers, [&](std::int64_t worker) {
    SlotTable table(targets, pack, plan, worker);
    if (!fits || !table.count(room)) {
      fits = false;
      return;
    }
    shares[worker].slots = table.slots();
    table.list_runs(shares[worker].runs, shares[worker].run_targets);
    table.assign(plan.slots);
  });
  for (const Share& share : shares) {
    plan.shape.most_slots = std::max(plan.shape.most_slots, share.slots);
    plan.runs.insert(plan.runs.end(), share.runs.begin(), share.runs.end());
    plan.run_targets.insert(plan.run_targets.end(), share.run_targets.begin(),
                            share.run_targets.end());
    plan.first_runs.push_back(static_cast<std::int32_t>(plan.runs.size()));
  }
  plan.shape.run_count = std::ssize(plan.runs);
  return fits;
}

}  // namespace gapless
