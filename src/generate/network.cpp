// Nodes lie on a shaken grid, so that links between neighbours never cross.
#include <algorithm>
#include <cmath>
#include <string>

#include "core/progress.hpp"
#include "core/require.hpp"
#include "generate/examples.hpp"
#include "scale/budget.hpp"

namespace gapless {
namespace {

class Town {
 public:
  Town(const Context& context, int nodes)
      : nodes_(nodes), random_(random_for(context, Draw::places)) {
    require_option(nodes >= 2 && nodes <= 1'000'000, "--nodes must lie between 2 and 1000000");
    width_ = static_cast<int>(std::ceil(std::sqrt(1.5 * nodes)));
  }

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] static std::string id(int node) { return "r" + std::to_string(node + 1); }
  [[nodiscard]] double chance(int node, int which) const {
    return random_.uniform(4LL * node + which);
  }

  [[nodiscard]] Position position(int node) const {
    const int row = node / width_;
    return {node % width_ + 0.6 * chance(node, 0), row + 0.6 * chance(node, 1)};
  }

  [[nodiscard]] double seconds(int from, int to) const {
    constexpr double seconds_per_block = 200;
    return seconds_per_block *
           std::hypot(position(from).x - position(to).x, position(from).y - position(to).y);
  }

  /// The arguments are standard scores.
  [[nodiscard]] int near_middle(double across, double down) const {
    const auto along = [](int count, double score) {
      return std::clamp(static_cast<int>(count * (0.5 + 0.12 * score)), 0, count - 1);
    };
    return std::min(nodes_ - 1,
                    along((nodes_ - 1) / width_ + 1, down) * width_ + along(width_, across));
  }

 private:
  int nodes_;
  int width_ = 0;
  Random random_;
};

}  // namespace

Network generate_network(const Context& context, int nodes) {
  const Town town(context, nodes);
  const int width = town.width();
  // With this, the traffic example fills the busiest links at its peaks.
  const double capacity = 1000 * std::ceil(0.5 * nodes * std::sqrt(nodes));
  Network network;
  const auto join = [&](int from, int to) {
    if (std::max(from, to) >= nodes) return;
    const double cost = std::round(town.seconds(from, to));
    network.links.insert(network.links.end(),
                         {{from, to, cost, capacity}, {to, from, cost, capacity}});
  };
  for (int node = 0; node < nodes; ++node) {
    network.nodes.push_back({.id = Town::id(node), .position = town.position(node)});
    join(node, node + width);
    if ((node + 1) % width == 0) continue;
    join(node, node + 1);
    const double diagonal = town.chance(node, 2);
    if (diagonal < 0.2) join(node, node + width + 1);
    if (diagonal > 0.8) join(node + 1, node + width);
  }
  return network;
}

Trips generate_trips(const Context& context, int nodes, std::int64_t count) {
  constexpr int days = 28;
  constexpr double hour = 3600;
  const Town town(context, nodes);
  require_option(count >= 1 && count < (1LL << 31), "--rows must lie between 1 and 2147483647");
  require_memory("this example", count * std::int64_t{sizeof(Trip)}, host_budget(context));
  const Random even = random_for(context, Draw::trips);
  const Random bell = random_for(context, Draw::noise);
  Trips trips;
  for (int node = 0; node < nodes; ++node) trips.zones.push_back(Town::id(node));
  trips.list.reserve(count);
  for (std::int64_t number = 0; number < count; ++number) {
    const auto pick = [&](int which, int choices) {
      return static_cast<int>(choices * even.uniform(8 * number + which));
    };
    const auto score = [&](int which) { return bell.normal(4 * number + which); };
    ZonePair zones{pick(0, nodes), pick(1, nodes)};
    double clock = pick(2, 24 * 3600);
    if (const int purpose = pick(3, 3); purpose < 2) {
      (purpose == 0 ? zones.target : zones.source) = town.near_middle(score(0), score(1));
      clock = std::round(hour * ((purpose == 0 ? 8.5 : 17.5) + score(2)));
    }
    const double time = first_monday_of_2024 + 24 * hour * pick(4, days) + clock;
    const double ride = 30 + town.seconds(zones.source, zones.target) * std::exp(0.2 * score(3));
    trips.list.push_back({time, zones, pick(5, 4) == 0 ? 2.0 : 1.0, time + std::round(ride)});
    if (number % 65536 == 0)
      report_progress(context, "generating", static_cast<double>(number) / count);
  }
  std::ranges::stable_sort(trips.list, {}, &Trip::time);
  return trips;
}

}  // namespace gapless
