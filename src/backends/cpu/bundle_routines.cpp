// Compiled once for each instruction set, into the namespace GAPLESS_INSTRUCTIONS.
#include "backends/cpu/bundle_routines.hpp"

#include "backends/cpu/lane_vectors.hpp"

namespace gapless::GAPLESS_INSTRUCTIONS {
namespace {

/// The lanes where `left <= right`, placed as those of `part`.
unsigned at_most(Vector left, Vector right, int part) {
#if defined(__AVX512F__)
  constexpr int less_or_equal = 0x12;
  constexpr int usual_rounding = 4;
  const unsigned bits =
      __builtin_ia32_cmppd512_mask(left, right, less_or_equal, 0xff, usual_rounding);
#elif defined(__AVX2__)
  const unsigned bits = __builtin_ia32_movmskpd256(__builtin_bit_cast(Vector, left <= right));
#elif defined(__SSE2__)
  const unsigned bits = __builtin_ia32_movmskpd(__builtin_bit_cast(Vector, left <= right));
#else
  const unsigned bits = (left[0] <= right[0] ? 1 : 0) | (left[1] <= right[1] ? 2 : 0);
#endif
  return bits << part * lanes;
}

constexpr unsigned all_lanes = (1U << bundle_size) - 1;

/// Calls `visit(node, call_for)`, where `call_for(other, is_needed)` puts a node on the agenda.
/// It takes a word of the agenda at a time, so that a visit need not wait for the one before.
template <class Visit>
bool work_through(const Agenda agenda, Visit visit) {
  constexpr unsigned word_bits = 64;
  std::int64_t visits = 0;
  for (std::int32_t word = 0; word < agenda.words;) {
    std::int32_t next = word + 1;
    const auto call_for = [&](std::int32_t node, bool is_needed) {
      const auto rank = static_cast<unsigned>(agenda.rank_of[node]);
      agenda.is_due[rank / word_bits] |= std::uint64_t{is_needed} << rank % word_bits;
      // Without a branch, which could not be predicted.
      const auto own = static_cast<std::int32_t>(rank / word_bits | (is_needed - 1U) >> 1);
      next = own < next ? own : next;
    };
    for (std::uint64_t due = agenda.is_due[word]; due != 0; due &= due - 1, ++visits) {
      agenda.is_due[word] &= ~(due & -due);
      visit(agenda.node_at[word * word_bits + __builtin_ctzll(due)], call_for);
    }
    if (visits > agenda.most_visits) return false;
    word = next;
  }
  return true;
}

bool spread(const PathGraph& graph, const Agenda& agenda, const LaneSet* passable,
            Lanes* distances) {
  const Inlet* inlets = graph.inlets;
  const std::int32_t* starts = graph.inlet_starts;
  return work_through(agenda, [=](std::int32_t node, auto call_for) {
    if (passable[node] == 0) return;
    Vector own[parts];
    for (int part = 0; part < parts; ++part) {
      own[part] = choose(passable[node], part, part_of(distances[node], part), Vector{} + no_path);
    }
    for (const Inlet *inlet = inlets + starts[node], *end = inlets + starts[node + 1]; inlet < end;
         ++inlet) {
      const Inlet held = *inlet;
      unsigned kept = 0;
      for (int part = 0; part < parts; ++part) {
        const Vector offer = own[part] + held.cost;
        const Vector old = part_of(distances[held.tail], part);
        kept |= at_most(old, offer, part);
        set_part(distances[held.tail], part, offer < old ? offer : old);
      }
      call_for(held.tail, kept != all_lanes);
    }
  });
}

void find_cheapest(const PathGraph& graph, const LaneSet* passable, const Lanes* distances,
                   LaneSet* cheapest) {
  for (std::int32_t index = 0; index < graph.arc_count; ++index) {
    const Arc arc = graph.arcs[index];
    unsigned set = 0;
    for (int part = 0; part < parts; ++part) {
      const Vector best = part_of(distances[arc.tail], part);
      set |= at_most(arc.cost + part_of(distances[arc.head], part) - best, tie_share * best, part);
    }
    cheapest[index] = set & passable[arc.head];
  }
}

bool pass_on(const PathGraph& graph, const Agenda& agenda, const LaneSet* next_hops,
             const LaneSet* splits, Lanes* waiting, Lanes* sent) {
  const Arc* arcs = graph.arcs;
  const std::int32_t* starts = graph.arc_starts;
  return work_through(agenda, [=](std::int32_t node, auto call_for) {
    const std::int32_t first = starts[node];
    const std::int32_t end = starts[node + 1];
    Vector share[parts];
    unsigned idle = 0;
    for (int part = 0; part < parts; ++part) {
      share[part] = part_of(waiting[node], part);
      set_part(waiting[node], part, Vector{});
      idle |= at_most(share[part], Vector{}, part);
    }
    if ((splits[node] & ~idle) != 0) {
      Vector ways[parts] = {};
      for (std::int32_t arc = first; arc < end; ++arc) {
        for (int part = 0; part < parts; ++part) {
          ways[part] += choose(next_hops[arc], part, Vector{} + 1);
        }
      }
      for (int part = 0; part < parts; ++part) {
        share[part] /= choose(splits[node], part, ways[part], Vector{} + 1);
      }
    }
    for (int part = 0; part < parts; ++part) {
      set_part(sent[node], part, part_of(sent[node], part) + share[part]);
    }
    for (std::int32_t arc = first; arc < end; ++arc) {
      const std::int32_t head = arcs[arc].head;
      const unsigned set = next_hops[arc];
      for (int part = 0; part < parts; ++part) {
        set_part(waiting[head], part,
                 part_of(waiting[head], part) + choose(set, part, share[part]));
      }
      call_for(head, (set & ~idle) != 0);
    }
  });
}

void add_loads(const PathGraph& graph, const LaneSet* next_hops, const Lanes* sent, double* loads) {
  for (std::int32_t arc = 0; arc < graph.arc_count; ++arc) {
    const Lanes& own = sent[graph.arcs[arc].tail];
    Vector sum = choose(next_hops[arc], 0, part_of(own, 0));
    for (int part = 1; part < parts; ++part)
      sum += choose(next_hops[arc], part, part_of(own, part));
    loads[arc] += Doubles::total(sum);
  }
}

}  // namespace

const BundleRoutines bundle_routines{spread, find_cheapest, pass_on, add_loads};

}  // namespace gapless::GAPLESS_INSTRUCTIONS
