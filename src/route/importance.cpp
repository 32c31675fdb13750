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

/// Finds the weights that a trip adds to if it leaves in slot 0, as places in their matrix.
class PathLister {
 public:
  explicit PathLister(const SlotNetwork& slots)
      : slots_(slots), is_seen_(slots.network.nodes.size()) {}

  /// Walks back from the target over the links that lose no time. `distance` is that of each node
  /// from the source.
  std::vector<std::int32_t> operator()(const TimedPair& pair, const double* distance) {
    const auto links = static_cast<std::int32_t>(slots_.network.links.size());
    found_.clear();
    nodes_ = {pair.target};
    for (std::size_t next = 0; next < nodes_.size(); ++next) {
      const std::int32_t node = nodes_[next];
      for (const auto& [link, source, slots, is_through] : slots_.entering[node]) {
        if (distance[source] + slots != distance[node]) continue;
        if (!is_through && source != pair.source) continue;
        found_.push_back(static_cast<std::int32_t>(distance[source]) * links + link);
        if (!is_seen_[source]) nodes_.push_back(source);
        is_seen_[source] = true;
      }
    }
    for (const std::int32_t node : nodes_) is_seen_[node] = false;
    return found_;
  }

 private:
  const SlotNetwork& slots_;
  std::vector<bool> is_seen_;
  std::vector<std::int32_t> nodes_;
  std::vector<std::int32_t> found_;
};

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
        PathLister list_path(slots_);
        for (std::int64_t at = begin; at < end; ++at) {
          TimedPair& pair = pairs[at];
          pair.distance = distance_of(pair)[pair.target];
          std::erase_if(pair.departures, [&](const Departure& departure) {
            return departure.slot + pair.distance > slots_.horizon;
          });
          if (pair.departures.empty()) continue;
          paths[at] = list_path(pair, distance_of(pair));
        }
      };
      parallel_ranges(thread_count(context_), std::ssize(paths), pairs_per_task, list);
      for (std::size_t at = 0; at < paths.size(); ++at) add_terms(pairs[at], paths[at]);
      pairs = pairs.subspan(paths.size());
    }
  }

 private:
  void add_terms(const TimedPair& pair, std::span<const std::int32_t> path) {
    const std::vector<Link>& links = slots_.network.links;
    for (const auto [slot, value] : pair.departures) {
      const std::int64_t delay = slot * std::ssize(links);
      for (const std::int32_t place : path) {
        sums_.add(delay + place, settings_.counts_once
                                     ? links[place % links.size()].cost / pair.distance * value
                                     : value);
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
