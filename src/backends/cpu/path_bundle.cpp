#include "backends/cpu/path_bundle.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "core/arithmetic.hpp"

namespace gapless {
namespace {

constexpr int word_bits = 64;
constexpr std::int32_t unranked = -1;

}  // namespace

void PathBundle::rank_nodes(const PathGraph& graph, std::span<const Inbound> inbound) {
  std::array<std::int32_t, bundle_size> destinations{};
  std::ranges::transform(inbound, destinations.begin(), &Inbound::destination);
  nearest_.resize(graph.nodes);
  rank_of_.assign(graph.nodes, unranked);
  node_at_.clear();
  const auto rank = [&](std::int32_t node) {
    if (rank_of_[node] != unranked) return;
    rank_of_[node] = static_cast<std::int32_t>(node_at_.size());
    node_at_.push_back(node);
  };
  search_.run(graph, std::span(destinations).first(inbound.size()), nearest_.data());
  for (const std::int32_t node : search_.visited()) rank(node);
  for (std::int32_t node = 0; node < graph.nodes; ++node) rank(node);
}

inline void PathBundle::put_on_agenda(std::int32_t node) {
  const auto rank = static_cast<unsigned>(rank_of_[node]);
  is_due_[rank / word_bits] |= std::uint64_t{1} << rank % word_bits;
}

/// The rule of `NextHops`, for all lanes at once: an arc within a knot is a next hop in the round
/// in which its head has a way out, and its tail has none yet.
void PathBundle::untie_knots(const PathGraph& graph, std::span<const Inbound> inbound) {
  has_way_.assign(graph.nodes, 0);
  knot_arcs_.clear();
  for (int lane = 0; lane < std::ssize(inbound); ++lane) {
    has_way_[inbound[lane].destination] |= 1 << lane;
  }
  for (const std::int32_t node : std::span(graph.knotted, graph.knotted_count)) {
    for (auto index = graph.arc_starts[node]; index < graph.arc_starts[node + 1]; ++index) {
      const Arc& arc = graph.arcs[index];
      if (graph.knot_of[arc.head] == graph.knot_of[node]) {
        LaneSet within = next_hops_[index];
        for (int lane = 0; lane < bundle_size && arc.cost > 0; ++lane) {
          if (arc.cost > negligible_share(graph.nodes) * values_[node].of[lane]) {
            within &= ~(1 << lane);
          }
        }
        knot_arcs_.push_back({index, within});
        next_hops_[index] &= ~within;
      }
      has_way_[node] |= next_hops_[index];
    }
  }
  for (LaneSet gained = 1; gained != 0;) {
    gained = 0;
    for (const auto [index, cheapest] : knot_arcs_) {
      const Arc& arc = graph.arcs[index];
      const LaneSet taken = cheapest & has_way_[arc.head] & ~has_way_[arc.tail];
      next_hops_[index] |= taken;
      gained |= taken;
    }
    for (const KnotArc& own : knot_arcs_) has_way_[graph.arcs[own.arc].tail] |= next_hops_[own.arc];
  }
}

void PathBundle::count_ways(const PathGraph& graph) {
  has_way_.assign(graph.nodes, 0);
  splits_.assign(graph.nodes, 0);
  for (std::int32_t arc = 0; arc < graph.arc_count; ++arc) {
    const std::int32_t tail = graph.arcs[arc].tail;
    splits_[tail] |= has_way_[tail] & next_hops_[arc];
    has_way_[tail] |= next_hops_[arc];
  }
}

bool PathBundle::load(const BundleRoutines& routines, const PathGraph& graph,
                      const TripBatch& trips, double* loads, std::uint8_t* is_cut_off) {
  const std::span inbound(trips.inbound, trips.destinations);
  rank_nodes(graph, inbound);
  is_due_.assign(ceil_div(graph.nodes, word_bits), 0);
  const Agenda agenda{node_at_.data(), rank_of_.data(), is_due_.data(),
                      static_cast<std::int32_t>(is_due_.size()),
                      std::int64_t{graph.nodes} * trips.destinations};

  Lanes far{};
  std::ranges::fill(far.of, no_path);
  values_.assign(graph.nodes, far);
  passable_.resize(graph.nodes);
  for (std::int32_t node = 0; node < graph.nodes; ++node) {
    passable_[node] = graph.is_through[node] * std::numeric_limits<LaneSet>::max();
  }
  for (int lane = 0; lane < trips.destinations; ++lane) {
    values_[inbound[lane].destination].of[lane] = 0;
    passable_[inbound[lane].destination] |= 1 << lane;
    put_on_agenda(inbound[lane].destination);
  }
  if (!routines.spread(graph, agenda, passable_.data(), values_.data())) return false;

  next_hops_.resize(graph.arc_count);
  routines.find_cheapest(graph, passable_.data(), values_.data(), next_hops_.data());
  untie_knots(graph, inbound);
  count_ways(graph);

  // Traffic flows from far to near, and may start anywhere.
  std::ranges::reverse(node_at_);
  for (std::int32_t& rank : rank_of_) rank = graph.nodes - 1 - rank;
  std::ranges::fill(is_due_, ~std::uint64_t{0});
  is_due_.back() >>= agenda.words * word_bits - graph.nodes;
  values_.assign(graph.nodes, {});
  waiting_.resize(graph.nodes);  // Between bundles it is all zero.
  for (int lane = 0; lane < trips.destinations; ++lane) {
    const Inbound own = inbound[lane];
    is_cut_off[lane] = 0;
    for (auto trip = own.first; trip < own.first + own.count; ++trip) {
      const std::int32_t origin = trips.origins[trip];
      waiting_[origin].of[lane] = trips.amounts[trip];
      if ((has_way_[origin] >> lane & 1) == 0 && trips.amounts[trip] > 0) is_cut_off[lane] = 1;
    }
  }
  if (!routines.pass_on(graph, agenda, next_hops_.data(), splits_.data(), waiting_.data(),
                        values_.data())) {
    waiting_.clear();
    return false;
  }
  routines.add_loads(graph, next_hops_.data(), values_.data(), loads);
  return true;
}

}  // namespace gapless
