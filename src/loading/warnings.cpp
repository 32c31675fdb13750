#include "loading/warnings.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gapless {
namespace {

/// The first few of `count` names.
template <class Name>
std::string some_of(std::int64_t count, Name name) {
  constexpr std::int64_t most = 5;
  std::string names = name(0);
  for (std::int64_t index = 1; index < std::min(count, most); ++index) names += ", " + name(index);
  return count > most ? fmt::format("{} and {} more", names, count - most) : names;
}

}  // namespace

std::vector<std::string> load_warnings(const LoadOptions& options, const Network& network,
                                       const Demand& demand, const LoadResult& result) {
  const Assignment& assignment = result.assignment;
  std::vector<std::string> warnings;
  if (result.holes > 0) {
    warnings.push_back(fmt::format(
        "the demand has {} {} no traffic, so loads are too low; `gapless fill` fills holes",
        result.holes, result.holes == 1 ? "hole, which carries" : "holes, which carry"));
  }
  if (!result.unknown_zones.empty()) {
    const auto name = [&](std::int64_t index) { return "'" + result.unknown_zones[index] + "'"; };
    warnings.push_back(fmt::format("a demand of {:g} is on no link, as the network has no node {}",
                                   assignment.accounts.unknown,
                                   some_of(std::ssize(result.unknown_zones), name)));
  }
  if (assignment.unreachable_pairs > 0) {
    const auto name = [&](std::int64_t index) {
      const ZonePair pair = assignment.unreachable[index].zones;
      return demand.zones[pair.source] + " -> " + demand.zones[pair.target];
    };
    warnings.push_back(fmt::format("a demand of {:g} is unreachable, as there is no path for {}",
                                   assignment.accounts.unreachable,
                                   some_of(assignment.unreachable_pairs, name)));
  }
  if (!assignment.convergence) return warnings;

  const auto unlimited =
      std::ranges::count_if(network.links, [](const Link& link) { return !link.capacity; });
  if (unlimited > 0) {
    warnings.push_back(
        fmt::format("there is no capacity for {} of the {} links, so no load raises their cost",
                    unlimited, network.links.size()));
  }
  double gap = assignment.convergence->gap;
  if (result.before && result.before->convergence) {
    gap = std::max(gap, result.before->convergence->gap);
  }
  if (gap > options.gap) {
    warnings.push_back(
        fmt::format("the equilibrium stopped at a gap of {:.2g}, short of {:g}; raise "
                    "--max-iterations or --gap",
                    gap, options.gap));
  }
  return warnings;
}

}  // namespace gapless
