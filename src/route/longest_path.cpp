// Every link leads to a later slot, so the best value from each place follows from those of the
// later slots, in one pass backward through time.
#include "route/longest_path.hpp"

#include <algorithm>
#include <limits>

#include "core/parallel.hpp"
#include "core/progress.hpp"

namespace gapless {

std::vector<RouteStop> longest_path(const Context& context, const SlotNetwork& slots,
                                    const Gains& gains, std::int32_t from,
                                    std::optional<std::int32_t> to) {
  constexpr double impossible = -std::numeric_limits<double>::infinity();
  constexpr std::int64_t nodes_per_task = 4096;
  const std::int64_t nodes = std::ssize(slots.network.nodes);
  const std::vector<Link>& links = slots.network.links;
  DenseMatrix<double> values{slots.horizon + 1, nodes};
  values.values.assign(values.rows * nodes, to ? impossible : 0);
  if (to) values(slots.horizon, *to) = 0;

  const auto decide = [&](std::int32_t slot, std::int32_t node) {
    RouteStop stop{slot, node, std::nullopt, gains.are_at_nodes ? gains.values(slot, node) : 0};
    double best = stop.weight + values(slot + 1, node);
    for (const std::int32_t link : slots.leaving[node]) {
      if (slots.slots_of(link) > slots.horizon - slot) continue;
      const double gain = gains.values(slot, gains.are_at_nodes ? node : link);
      const double value = gain + values(slot + slots.slots_of(link), links[link].target);
      if (value <= best) continue;
      best = value;
      stop = {slot, node, link, gain};
    }
    values(slot, node) = best;
    return stop;
  };
  const int threads = thread_count(context);
  for (std::int32_t slot = slots.horizon - 1; slot >= 0; --slot) {
    parallel_ranges(threads, nodes, nodes_per_task, [&](std::int64_t begin, std::int64_t end) {
      for (auto node = static_cast<std::int32_t>(begin); node < end; ++node) decide(slot, node);
    });
    report_progress(context, "routing", 1 - static_cast<double>(slot) / slots.horizon);
  }
  if (values(0, from) == impossible) return {};

  std::vector<RouteStop> stops = {{0, from}};
  while (stops.back().slot < slots.horizon) {
    const RouteStop stop = stops.back() = decide(stops.back().slot, stops.back().node);
    stops.push_back(
        stop.link ? RouteStop{stop.slot + slots.slots_of(*stop.link), links[*stop.link].target}
                  : RouteStop{stop.slot + 1, stop.node});
  }
  return stops;
}

}  // namespace gapless
