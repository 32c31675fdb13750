// A trip that leaves o in slot t enters link (i, j) in slot t + distance(o, i), if that link is on
// a fastest path to its target. Those links do not depend on t, so they are listed once for a pair.
#include "route/importance.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "loading/distances.hpp"
#include "route/tiled_sums.hpp"

namespace gapless {
namespace {

/// Walks back from the target over the links that lose no time. `distance` is that of each node
/// from the source, and `is_seen` is all false before and after.
std::vector<std::int32_t> fastest_links(const SlotNetwork& slots, const TimedPair& pair,
                                        const double* distance, std::vector<bool>& is_seen) {
  std::vector<std::int32_t> found;
  std::vector<std::int32_t> nodes = {pair.target};
  for (std::size_t next = 0; next < nodes.size(); ++next) {
    for (const std::int32_t number : slots.entering[nodes[next]]) {
      const Link& link = slots.network.links[number];
      if (distance[link.source] + link.cost != distance[link.target]) continue;
      if (link.source != pair.source && !slots.network.nodes[link.source].is_through) continue;
      found.push_back(number);
      if (!is_seen[link.source]) nodes.push_back(link.source);
      is_seen[link.source] = true;
    }
  }
  for (const std::int32_t node : nodes) is_seen[node] = false;
  return found;
}

class PairMapper {
 public:
  PairMapper(const Context& context, const SlotNetwork& slots, const ImportanceSettings& settings,
             TiledSums& sums)
      : context_(context), slots_(slots), settings_(settings), sums_(sums) {}

  /// `distances` has a row for each of `origins`, which rise.
  void map(std::span<TimedPair> pairs, std::span<const std::int32_t> origins,
           const DenseMatrix<double>& distances) {
    const auto distance_of = [&](const TimedPair& pair) {
      return &distances(std::ranges::lower_bound(origins, pair.source) - origins.begin(), 0);
    };
    constexpr std::int64_t pairs_per_task = 16;
    const std::size_t wave = 1 + settings_.batch / (1 + slots_.network.links.size());
    for (; !pairs.empty(); check_stop(context_)) {
      std::vector<std::vector<std::int32_t>> paths(std::min(wave, pairs.size()));
      const auto list = [&](std::int64_t begin, std::int64_t end) {
        std::vector<bool> is_seen(distances.columns);
        for (std::int64_t at = begin; at < end; ++at) {
          TimedPair& pair = pairs[at];
          pair.distance = distance_of(pair)[pair.target];
          std::erase_if(pair.departures, [&](const Departure& departure) {
            return departure.slot + pair.distance > slots_.horizon;
          });
          if (pair.departures.empty()) continue;
          paths[at] = fastest_links(slots_, pair, distance_of(pair), is_seen);
        }
      };
      parallel_ranges(thread_count(context_), std::ssize(paths), pairs_per_task, list);
      for (std::size_t at = 0; at < paths.size(); ++at) {
        add_terms(pairs[at], paths[at], distance_of(pairs[at]));
      }
      pairs = pairs.subspan(paths.size());
    }
  }

 private:
  void add_terms(const TimedPair& pair, std::span<const std::int32_t> path,
                 const double* distance) {
    const std::vector<Link>& links = slots_.network.links;
    for (const std::int32_t link : path) {
      const auto delay = static_cast<std::int64_t>(distance[links[link].source]);
      const double share = settings_.counts_once ? links[link].cost / pair.distance : 1;
      for (const auto& [slot, value] : pair.departures) {
        sums_.add((slot + delay) * std::ssize(links) + link, share * value);
      }
    }
  }

  const Context& context_;
  const SlotNetwork& slots_;
  const ImportanceSettings& settings_;
  TiledSums& sums_;
};

}  // namespace

DenseMatrix<double> link_importance(const Context& context, Device& device,
                                    const SlotNetwork& slots, const ImportanceSettings& settings,
                                    std::span<TimedPair> pairs) {
  DenseMatrix<double> importance{slots.horizon, std::ssize(slots.network.links)};
  importance.values.resize(importance.rows * importance.columns);
  Context silent = context;
  silent.progress = nullptr;
  TiledSums sums(silent, device, importance.values);
  PairMapper mapper(context, slots, settings, sums);
  const std::size_t most_origins = 1 + settings.batch / 4 / slots.network.nodes.size();
  for (std::size_t begin = 0, end = 0; begin < pairs.size(); begin = end) {
    report_progress(context, "weighing links", static_cast<double>(begin) / std::ssize(pairs));
    std::vector<std::int32_t> origins;
    while (end < pairs.size() && origins.size() < most_origins) {
      origins.push_back(pairs[end].source);
      while (end < pairs.size() && pairs[end].source == origins.back()) ++end;
    }
    mapper.map(pairs.subspan(begin, end - begin), origins,
               distances_from(silent, device, slots.network, origins));
  }
  sums.finish();
  return importance;
}

}  // namespace gapless
