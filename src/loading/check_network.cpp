#include "loading/check_network.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "gapless/error.hpp"

namespace gapless {

namespace {

/// Such as "link 3 (A -> B)", counting from 1.
std::string name_of_link(const Network& network, std::int64_t link) {
  return fmt::format("link {} ({} -> {})", link + 1, network.nodes[network.links[link].source].id,
                     network.nodes[network.links[link].target].id);
}

}  // namespace

void check_links(const Network& network, bool is_congested) {
  constexpr std::size_t most = std::numeric_limits<std::int32_t>::max() / 2;
  if (network.nodes.size() > most || network.links.size() > most) {
    throw Error(ErrorKind::bad_input,
                fmt::format("a network may have at most {} nodes, and as many links", most));
  }
  for (std::int64_t index = 0; index < std::ssize(network.links); ++index) {
    const Link& link = network.links[index];
    for (const std::int32_t end : {link.source, link.target}) {
      if (end >= 0 && end < std::ssize(network.nodes)) continue;
      throw Error(ErrorKind::bad_input,
                  fmt::format("link {} ends at place {}, but the network has {} nodes", index + 1,
                              end, network.nodes.size()));
    }
    const auto require_amount = [&](const char* what, double value) {
      if (std::isfinite(value) && value >= 0) return;
      throw Error(ErrorKind::bad_input,
                  fmt::format("{} has the {} {}; give it a finite one that is not negative",
                              name_of_link(network, index), what, value));
    };
    require_amount("cost", link.cost);
    require_amount("fixed cost", link.fixed_cost);
    if (!link.capacity) continue;
    if (*link.capacity != std::numeric_limits<double>::infinity()) {
      require_amount("capacity", *link.capacity);
    }
    if (!is_congested) continue;
    require_amount("BPR factor", link.alpha);
    require_amount("BPR power", link.beta);
    if (*link.capacity == 0 && link.cost * link.alpha > 0) {
      throw Error(ErrorKind::bad_input,
                  name_of_link(network, index) +
                      " has the capacity 0, so its cost under load is endless; remove the link, "
                      "or leave its capacity empty");
    }
  }
}

}  // namespace gapless
