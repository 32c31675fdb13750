// Compiled once for each instruction set, into the namespace GAPLESS_INSTRUCTIONS.
#include "backends/cpu/graph_routines.hpp"

#include "backends/cpu/lane_vectors.hpp"

namespace gapless::GAPLESS_INSTRUCTIONS {
namespace {

/// An arc that is on shortest paths in some lanes.
struct Step {
  std::int32_t tail;
  std::int32_t head;
  unsigned lanes;
};

/// Whether an arc is on a shortest path cannot be predicted, so no loop has a branch on that.
class BundleSearch {
 public:
  BundleSearch(const SearchPlan& plan, const SearchRoom& room)
      : plan_(plan), room_(room), starts_(plan.ahead.starts), heads_(plan.ahead.heads) {}

  bool run(const std::int32_t* sources, int count) {
    start(sources, count);
    int depth = 0;
    for (; depth < plan_.hops; ++depth) {
      room_.level_starts[depth + 2] =
          plan_.counts_paths ? spread<true>(depth) : spread<false>(depth);
      if (room_.level_starts[depth + 2] == room_.level_starts[depth + 1]) break;
      settle(depth + 1);
    }
    if (plan_.sums_degrees) sum_degrees(sources, count);
    bool fits = true;
    for (int lane = 0; lane < lanes; ++lane) fits = fits && most_paths_[lane] < too_many_paths;
    if (plan_.counts_paths && fits) {
      for (int level = depth; level > 0; --level) pass_back(level, level == depth);
    }
    clear();
    return fits;
  }

 private:
  void start(const std::int32_t* sources, int count) {
    for (int lane = 0; lane < count; ++lane) {
      const auto own = static_cast<LaneSet>(1 << lane);
      room_.arrivals[lane] = {sources[lane], own};
      room_.marks[sources[lane]].seen = own;
      room_.touched[touched_++] = sources[lane];
      if (plan_.counts_paths) room_.paths[sources[lane]].of[lane] = one_path;
    }
    room_.level_starts[0] = 0;
    room_.level_starts[1] = count;
  }

  /// Lists the vertices that follow those at `depth`, and returns the end of the list.
  template <bool CountsPaths>
  std::int64_t spread(int depth) {
    constexpr int most_steps = 256;
    Step steps[most_steps];
    int count = 0;
    const LaneMarks* marks = room_.marks;
    const std::int64_t level_end = room_.level_starts[depth + 1];
    std::int64_t end = level_end;
    for (auto index = room_.level_starts[depth]; index < level_end; ++index) {
      const LaneArrival from = room_.arrivals[index];
      for (auto arc = starts_[from.vertex], last = starts_[from.vertex + 1]; arc < last; ++arc) {
        const std::int32_t head = heads_[arc];
        const unsigned fresh = from.lanes & ~marks[head].seen;
        steps[count] = {from.vertex, head, fresh};
        count += static_cast<int>(fresh != 0);
        if (count < most_steps) continue;
        end = take<CountsPaths>(steps, count, end);
        count = 0;
      }
    }
    return take<CountsPaths>(steps, count, end);
  }

  template <bool CountsPaths>
  std::int64_t take(const Step* steps, int count, std::int64_t end) {
    const SearchRoom room = room_;
    Vector most = most_paths_;
    for (int index = 0; index < count; ++index) {
      const Step step = steps[index];
      LaneSet& level = room.marks[step.head].level;
      room.arrivals[end].vertex = step.head;
      end += static_cast<int>(level == 0);
      level |= step.lanes;
      if constexpr (CountsPaths) {
        Vector largest{};
        for (int part = 0; part < parts; ++part) {
          const Vector sum = part_of(room.paths[step.head], part) +
                             choose(step.lanes, part, part_of(room.paths[step.tail], part));
          set_part(room.paths[step.head], part, sum);
          largest = sum > largest ? sum : largest;
        }
        most = largest > most ? largest : most;
      }
    }
    most_paths_ = most;
    return end;
  }

  void settle(int depth) {
    std::uint64_t pairs = 0;
    const std::int64_t end = room_.level_starts[depth + 1];
    for (auto index = room_.level_starts[depth]; index < end; ++index) {
      LaneArrival& arrival = room_.arrivals[index];
      LaneMarks& marks = room_.marks[arrival.vertex];
      room_.touched[touched_] = arrival.vertex;
      touched_ += static_cast<int>(marks.seen == 0);
      arrival.lanes = marks.level;
      marks = {static_cast<LaneSet>(marks.seen | marks.level), 0};

      const std::uint64_t count = __builtin_popcount(arrival.lanes);
      VertexTally& tally = room_.tallies[arrival.vertex];
      tally.sources += count;
      tally.distance_sum += count * depth;
      tally.farthest = tally.farthest > static_cast<unsigned>(depth) ? tally.farthest : depth;
      pairs += count;
    }
    room_.pairs_at[depth] += pairs;
  }

  /// Turns the paths of a vertex into (1 + passing) / paths, which is what those before it sum.
  /// Lanes that are no longer `seen` at a head have been there, one level deeper.
  void pass_back(int depth, bool is_deepest) {
    const SearchRoom room = room_;
    const LaneArrival* begin = room.arrivals + room.level_starts[depth];
    const LaneArrival* end = room.arrivals + room.level_starts[depth + 1];
    for (const LaneArrival* arrival = begin; arrival < end; ++arrival) {
      const std::int32_t vertex = arrival->vertex;
      const unsigned own = arrival->lanes;
      Vector sums[parts] = {};
      const std::int64_t last = is_deepest ? 0 : starts_[vertex + 1];
      for (auto arc = starts_[vertex]; arc < last; ++arc) {
        const std::int32_t head = heads_[arc];
        const unsigned later = own & ~room.marks[head].seen;
        // A row that is not needed is not fetched.
        const Lanes& row = room.paths[head & -static_cast<int>(later != 0)];
        for (int part = 0; part < parts; ++part)
          sums[part] += choose(later, part, part_of(row, part));
      }
      Vector passing{};
      for (int part = 0; part < parts; ++part) {
        const Vector paths = part_of(room.paths[vertex], part);
        passing += paths * sums[part];
        set_part(room.paths[vertex], part, choose(own, part, 1 / paths + sums[part], paths));
      }
      room.tallies[vertex].passing.add(FixedSum::of(Doubles::total(passing)));
    }
    for (const LaneArrival* arrival = begin; arrival < end; ++arrival) {
      room.marks[arrival->vertex].seen &= ~arrival->lanes;
    }
  }

  void clear() {
    for (std::int64_t index = 0; index < touched_; ++index) {
      const std::int32_t vertex = room_.touched[index];
      room_.marks[vertex].seen = 0;
      if (!plan_.counts_paths) continue;
      for (int part = 0; part < parts; ++part) set_part(room_.paths[vertex], part, Vector{});
    }
  }

  void sum_degrees(const std::int32_t* sources, int count) {
    std::int64_t degrees[bundle_size] = {};
    for (int lane = 0; lane < count; ++lane) {
      degrees[lane] = starts_[sources[lane] + 1] - starts_[sources[lane]];
      room_.tallies[sources[lane]].degree_sum -= degrees[lane];
    }
    for (std::int64_t index = 0; index < touched_; ++index) {
      const std::int32_t vertex = room_.touched[index];
      for (unsigned seen = room_.marks[vertex].seen; seen != 0; seen &= seen - 1) {
        room_.tallies[vertex].degree_sum += degrees[__builtin_ctz(seen)];
      }
    }
  }

  const SearchPlan& plan_;
  const SearchRoom room_;
  const std::int64_t* starts_;
  const std::int32_t* heads_;
  std::int64_t touched_ = 0;
  Vector most_paths_{};
};

bool search(const SearchPlan& plan, const std::int32_t* sources, int count,
            const SearchRoom& room) {
  return BundleSearch(plan, room).run(sources, count);
}

}  // namespace

const GraphRoutines graph_routines{search};

}  // namespace gapless::GAPLESS_INSTRUCTIONS
