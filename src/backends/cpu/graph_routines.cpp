// Compiled once for each instruction set, into the namespace GAPLESS_INSTRUCTIONS.
#include "backends/cpu/graph_routines.hpp"

#include "backends/cpu/lane_vectors.hpp"

namespace gapless::GAPLESS_INSTRUCTIONS {
namespace {

/// An arc that is on shortest paths in some lanes.
struct Step {
  std::int32_t arrival;  ///< At its tail.
  unsigned lanes;
  std::int32_t head;
};

void add_lanes(const Lanes& from, unsigned set, Lanes& to) {
  for (int part = 0; part < parts; ++part) {
    set_part(to, part, part_of(to, part) + choose(set, part, part_of(from, part)));
  }
}

/// Whether an arc is on a shortest path cannot be predicted, so no loop has a branch on that.
class BundleSearch {
 public:
  BundleSearch(const SearchPlan& plan, const SearchRoom& room)
      : plan_(plan), room_(room), starts_(plan.ahead.starts), heads_(plan.ahead.heads) {}

  bool run(const std::int32_t* sources, int count) {
    start(sources, count);
    int depth = 0;
    for (; depth < plan_.hops; ++depth) {
      room_.level_starts[depth + 2] = spread(depth);
      if (room_.level_starts[depth + 2] == room_.level_starts[depth + 1]) break;
      settle(depth + 1);
    }
    if (plan_.sums_degrees) sum_degrees(sources, count);
    const bool fits = !plan_.counts_paths || do_paths_fit(depth);
    if (plan_.counts_paths && fits) {
      for (int level = depth; level > 0; --level) pass_back(level, level == depth);
    }
    clear();
    return fits;
  }

 private:
  static constexpr std::int64_t at_once = 32;  ///< Arrivals that are passed back.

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

  /// Calls `take(steps, count)` for the arcs from these arrivals to heads that their lanes have not
  /// `seen`. Listing them first lets many rows be fetched at once.
  template <class Take>
  void find_steps(const LaneArrival* arrivals, std::int64_t arrival_count, Take take) const {
    constexpr int most_steps = 256;
    Step steps[most_steps];
    Step* next = steps;
    const LaneMarks* marks = room_.marks;
    const std::int32_t* heads = heads_;
    for (std::int32_t index = 0; index < arrival_count; ++index) {
      const LaneArrival from = arrivals[index];
      const std::int64_t last = starts_[from.vertex + 1];
      for (auto arc = starts_[from.vertex]; arc < last; ++arc) {
        const unsigned fresh = from.lanes & ~marks[heads[arc]].seen;
        *next = {index, fresh, heads[arc]};
        next += static_cast<int>(fresh != 0);
        if (next < steps + most_steps) continue;
        take(steps, most_steps);
        next = steps;
      }
    }
    take(steps, static_cast<int>(next - steps));
  }

  /// Lists the vertices that follow those at `depth`, and returns the end of the list.
  std::int64_t spread(int depth) {
    const LaneArrival* from = room_.arrivals + room_.level_starts[depth];
    const std::int64_t first = room_.level_starts[depth + 1];
    std::int64_t end = first;
    find_steps(from, first - room_.level_starts[depth], [&](const Step* steps, int count) {
      end = mark_heads(steps, count, end);
      if (plan_.counts_paths) add_paths(from, steps, count);
    });
    // A wide level is listed again in order, so that its memory is read in order.
    constexpr int wide = 12;
    if (end - first > plan_.ahead.vertices / wide) {
      LaneArrival* next = room_.arrivals + first;
      for (std::int32_t vertex = 0, count = plan_.ahead.vertices; vertex < count; ++vertex) {
        next->vertex = vertex;
        next += static_cast<int>(room_.marks[vertex].level != 0);
      }
    }
    return end;
  }

  std::int64_t mark_heads(const Step* steps, int count, std::int64_t end) const {
    const SearchRoom room = room_;
    for (const Step* step = steps; step < steps + count; ++step) {
      LaneSet& level = room.marks[step->head].level;
      room.arrivals[end].vertex = step->head;
      end += static_cast<int>(level == 0);
      level |= step->lanes;
    }
    return end;
  }

  void add_paths(const LaneArrival* from, const Step* steps, int count) {
    Lanes* paths = room_.paths;
    for (const Step* step = steps; step < steps + count; ++step) {
      add_lanes(paths[from[step->arrival].vertex], step->lanes, paths[step->head]);
    }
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
    const LaneArrival* begin = room_.arrivals + room_.level_starts[depth];
    const LaneArrival* end = room_.arrivals + room_.level_starts[depth + 1];
    Lanes* paths = room_.paths;
    for (const LaneArrival* some = begin; some < end; some += at_once) {
      const std::int64_t size = end - some < at_once ? end - some : at_once;
      if (!is_deepest) {
        find_steps(some, size, [&](const Step* steps, int count) {
          for (const Step* step = steps; step < steps + count; ++step) {
            add_lanes(paths[step->head], step->lanes, sums_[step->arrival]);
          }
        });
      }
      for (int index = 0; index < size; ++index) credit(some[index], sums_[index]);
    }
    for (const LaneArrival* arrival = begin; arrival < end; ++arrival) {
      room_.marks[arrival->vertex].seen &= ~arrival->lanes;
    }
  }

  /// Leaves the sums zero.
  void credit(const LaneArrival arrival, Lanes& sums) const {
    Lanes& row = room_.paths[arrival.vertex];
    Vector passing{};
    for (int part = 0; part < parts; ++part) {
      const Vector paths = part_of(row, part);
      const Vector sum = part_of(sums, part);
      passing += paths * sum;
      set_part(row, part, choose(arrival.lanes, part, 1 / paths + sum, paths));
      set_part(sums, part, Vector{});
    }
    room_.tallies[arrival.vertex].passing.add(FixedSum::of(Doubles::total(passing)));
  }

  [[nodiscard]] bool do_paths_fit(int depth) const {
    // A path takes one vertex of each level.
    double bound = one_path;
    for (int level = 0; level < depth && bound < too_many_paths; ++level) {
      bound *= static_cast<double>(room_.level_starts[level + 1] - room_.level_starts[level]);
    }
    if (bound < too_many_paths) return true;
    bool fits = true;
    for (std::int64_t index = 0; index < touched_; ++index) {
      for (const double paths : room_.paths[room_.touched[index]].of)
        fits &= paths < too_many_paths;
    }
    return fits;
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
  Lanes sums_[at_once] = {};
};

bool search(const SearchPlan& plan, const std::int32_t* sources, int count,
            const SearchRoom& room) {
  return BundleSearch(plan, room).run(sources, count);
}

}  // namespace

const GraphRoutines graph_routines{search};

}  // namespace gapless::GAPLESS_INSTRUCTIONS
