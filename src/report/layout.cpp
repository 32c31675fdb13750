// Without positions, this minimises stress by stochastic descent, with far nodes represented by a
// few pivots. Stress is the squared difference between the distances in the picture and in hops.
#include "report/layout.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/progress.hpp"
#include "core/random.hpp"

namespace gapless::report {
namespace {

using Neighbours = std::vector<std::vector<std::int32_t>>;
using Places = std::vector<Position>;

constexpr Random chance(0, 0);

Neighbours neighbours_of(const Network& network) {
  Neighbours neighbours(network.nodes.size());
  for (const Link& link : network.links) {
    if (link.source == link.target) continue;
    neighbours[link.source].push_back(link.target);
    neighbours[link.target].push_back(link.source);
  }
  for (std::vector<std::int32_t>& list : neighbours) {
    std::ranges::sort(list);
    list.erase(std::ranges::unique(list).begin(), list.end());
  }
  return neighbours;
}

/// What cannot be reached counts as a little beyond the farthest node that can.
std::vector<float> hops_from(const Neighbours& neighbours, std::int32_t origin) {
  std::vector<float> hops(neighbours.size(), -1);
  std::vector<std::int32_t> queue = {origin};
  hops[origin] = 0;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    for (const std::int32_t node : neighbours[queue[next]]) {
      if (hops[node] >= 0) continue;
      hops[node] = hops[queue[next]] + 1;
      queue.push_back(node);
    }
  }
  std::ranges::replace(hops, -1, hops[queue.back()] + 1);
  return hops;
}

/// Moves `place` by `share` of the way to being `distance` from `other`.
void approach(Position& place, const Position& other, double distance, double share) {
  const double across = place.x - other.x;
  const double down = place.y - other.y;
  const double step =
      std::min(share, 0.5) * (1 - distance / (1e-9 + std::sqrt(across * across + down * down)));
  place = {place.x - step * across, place.y - step * down};
}

/// Turns the longest axis of the cloud to lie flat, as screens are wide.
void lay_flat(Places& places) {
  Position mean;
  for (const auto& [x, y] : places) {
    mean = {mean.x + x / std::ssize(places), mean.y + y / std::ssize(places)};
  }
  double skew = 0;
  double stretch = 0;
  for (auto& [x, y] : places) {
    x -= mean.x;
    y -= mean.y;
    skew += 2 * x * y;
    stretch += x * x - y * y;
  }
  const double cosine = std::cos(std::atan2(skew, stretch) / 2);
  const double sine = std::sin(std::atan2(skew, stretch) / 2);
  for (Position& at : places) at = {cosine * at.x + sine * at.y, cosine * at.y - sine * at.x};
}

Places by_hops(const Context& context, const Neighbours& neighbours) {
  constexpr int rounds = 40;
  const std::int64_t nodes = std::ssize(neighbours);
  const std::int64_t count = std::min(nodes, std::clamp<std::int64_t>(1'000'000 / nodes, 8, 300));
  std::vector<std::int32_t> pivots;
  std::vector<std::vector<float>> hops;
  for (std::vector<float> nearest(nodes, HUGE_VALF); std::ssize(pivots) < count;) {
    pivots.push_back(
        static_cast<std::int32_t>(std::ranges::max_element(nearest) - nearest.begin()));
    hops.push_back(hops_from(neighbours, pivots.back()));
    std::ranges::transform(nearest, hops.back(), nearest.begin(), std::ranges::min);
  }
  const double reach = std::ranges::max(hops.front()) + 1;
  const double nodes_per_pivot = static_cast<double>(nodes) / count;
  Places places(nodes);
  for (std::int64_t node = 0; node < nodes; ++node) {
    places[node] = {reach * chance.uniform(2 * node), reach * chance.uniform(2 * node + 1)};
  }
  std::uint64_t draws = 2 * nodes;
  for (int round = 0; round < rounds; ++round) {
    const double rate = reach * reach * std::pow(0.02 / (reach * reach), round / (rounds - 1.0));
    for (std::int64_t turn = 0; turn < count; ++turn) {
      const std::uint64_t pivot = round < rounds / 2 ? chance.bits(draws++) % count : turn;
      const Position anchor = places[pivots[pivot]];
      for (std::int64_t node = 0; node < nodes; ++node) {
        const double distance = hops[pivot][node];
        if (distance == 0) continue;
        // A pivot stands for many nodes only from afar.
        const double weight = std::min(nodes_per_pivot, distance) / (distance * distance);
        approach(places[node], anchor, distance, rate * weight / 2);
      }
    }
    for (std::int64_t node = 0; node < nodes; ++node) {
      for (const std::int32_t other : neighbours[node]) {
        approach(places[node], places[other], 1, count < nodes ? rate : 0);
      }
    }
    report_progress(context, "Drawing the page", static_cast<double>(round) / rounds);
  }
  lay_flat(places);
  return places;
}

/// Leaves the longer side running from 0 to 1.
void normalise(Places& places) {
  const auto [left, right] = std::ranges::minmax(places, {}, &Position::x);
  const auto [bottom, top] = std::ranges::minmax(places, {}, &Position::y);
  const double size = std::max({right.x - left.x, top.y - bottom.y, 1e-300});
  for (Position& at : places) at = {(at.x - left.x) / size, (top.y - at.y) / size};
}

Places by_positions(const Network& network, const Neighbours& neighbours) {
  constexpr int rounds = 50;
  Places places;
  for (const Node& node : network.nodes) {
    if (node.position) places.push_back(*node.position);
  }
  // Degrees of longitude shrink away from the equator. Whole numbers are rather a grid.
  const bool are_degrees =
      std::ranges::all_of(
          places, [](Position at) { return std::abs(at.x) <= 180 && std::abs(at.y) <= 85; }) &&
      std::ranges::any_of(places, [](Position at) { return at.y != std::trunc(at.y); });
  const auto middle = places.begin() + std::ssize(places) / 2;
  std::ranges::nth_element(places, middle, {}, &Position::y);
  const Position usual = *middle;
  const double narrowing = are_degrees ? std::cos(usual.y * std::numbers::pi / 180) : 1;
  places.clear();
  for (const Node& node : network.nodes) {
    const Position at = node.position.value_or(usual);
    places.push_back({at.x * narrowing, at.y});
  }
  normalise(places);
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t node = 0; node < places.size(); ++node) {
      if (network.nodes[node].position) continue;
      for (const std::int32_t other : neighbours[node]) {
        const Position aside{places[other].x + 0.02 * chance.uniform(2 * node) - 0.01,
                             places[other].y + 0.02 * chance.uniform(2 * node + 1) - 0.01};
        approach(places[node], aside, 0, 0.2 / std::ssize(neighbours[node]));
      }
    }
  }
  return places;
}

}  // namespace

bool has_positions(const Network& network) {
  const auto placed = std::ranges::count_if(
      network.nodes, [](const Node& node) { return node.position.has_value(); });
  return placed > 0 && 2 * placed >= std::ssize(network.nodes);
}

std::vector<Position> lay_out(const Context& context, const Network& network) {
  if (network.nodes.empty()) return {};
  const Neighbours neighbours = neighbours_of(network);
  if (has_positions(network)) return by_positions(network, neighbours);
  Places places = by_hops(context, neighbours);
  normalise(places);
  return places;
}

}  // namespace gapless::report
