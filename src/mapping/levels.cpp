// Kahn's topological sort, over the rules that lead from a target to a target.
#include "mapping/levels.hpp"

#include <algorithm>

namespace gapless {
namespace {

constexpr std::int64_t none = -1;

std::int64_t feeder_of(const Rules& rules, std::int64_t rule) {
  const bool is_chained = rules.to[rule] != no_target && rules.from[rule] >= rules.sources;
  return is_chained ? rules.from[rule] - rules.sources : none;
}

/// Every target that still waits is fed by another that does, so a walk back must come round.
std::vector<std::int64_t> find_cycle(const Rules& rules, const std::vector<std::int64_t>& waits) {
  std::vector<std::int64_t> fed_by(rules.targets, none);
  std::int64_t target = 0;
  for (std::int64_t rule = std::ssize(rules.from) - 1; rule >= 0; --rule) {
    const std::int64_t feeder = feeder_of(rules, rule);
    if (feeder == none || waits[feeder] == 0) continue;
    target = rules.to[rule];
    fed_by[target] = rule;
  }
  for (std::vector<bool> is_seen(rules.targets); !is_seen[target];) {
    is_seen[target] = true;
    target = feeder_of(rules, fed_by[target]);
  }
  std::vector<std::int64_t> cycle;
  for (std::int64_t at = target; cycle.empty() || at != target; at = feeder_of(rules, fed_by[at])) {
    cycle.push_back(fed_by[at]);
  }
  std::ranges::reverse(cycle);
  std::ranges::rotate(cycle, std::ranges::min_element(cycle));
  return cycle;
}

}  // namespace

Levels find_levels(const Rules& rules) {
  struct Feed {
    std::int32_t to;
    std::int64_t next;
  };
  std::vector<Feed> feeds;
  std::vector<std::int64_t> first_feed(rules.targets, none);
  std::vector<std::int64_t> waits(rules.targets);
  for (std::int64_t rule = 0; rule < std::ssize(rules.from); ++rule) {
    const std::int64_t feeder = feeder_of(rules, rule);
    if (feeder == none) continue;
    feeds.push_back({rules.to[rule], first_feed[feeder]});
    first_feed[feeder] = std::ssize(feeds) - 1;
    ++waits[rules.to[rule]];
  }

  std::vector<std::int32_t> levels(rules.targets);
  std::vector<std::int32_t> ready;
  for (std::int32_t target = 0; target < rules.targets; ++target) {
    if (waits[target] == 0) ready.push_back(target);
  }
  for (std::size_t done = 0; done < ready.size(); ++done) {
    const std::int32_t target = ready[done];
    for (std::int64_t feed = first_feed[target]; feed != none; feed = feeds[feed].next) {
      const std::int32_t to = feeds[feed].to;
      levels[to] = std::max(levels[to], levels[target] + 1);
      if (--waits[to] == 0) ready.push_back(to);
    }
  }
  if (std::ssize(ready) < rules.targets) return {{}, find_cycle(rules, waits)};
  return {std::move(levels), {}};
}

std::string spell_cycle(const Rules& rules, const std::vector<std::int64_t>& cycle,
                        const std::function<std::string(std::int32_t)>& name_of_target) {
  constexpr std::size_t most = 12;
  const std::string start = name_of_target(rules.to[cycle.back()]);
  std::string text = start;
  for (std::size_t at = 0; at < std::min(most, cycle.size() - 1); ++at) {
    text += " -> " + name_of_target(rules.to[cycle[at]]);
  }
  if (cycle.size() - 1 > most) text += " -> " + std::to_string(cycle.size() - 1 - most) + " more";
  return text + " -> " + start;
}

}  // namespace gapless
