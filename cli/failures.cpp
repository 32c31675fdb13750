#include "failures.hpp"

#include <algorithm>

#include "values.hpp"

namespace gapless::cli {

std::vector<std::int32_t> failed_links(const Network& network,
                                       const std::vector<std::string>& failures) {
  std::vector<std::int32_t> failed;
  for (const std::string& failure : failures) {
    // Ids may hold commas themselves, so the text is compared and never split.
    const auto names = [&](const std::string& first, const char* sign, const std::string& second) {
      return failure.starts_with(first) &&
             failure == std::string(first).append(sign).append(second);
    };
    const std::size_t before = failed.size();
    for (std::int32_t link = 0; link < std::ssize(network.links); ++link) {
      const std::string& tail = network.nodes[network.links[link].source].id;
      const std::string& head = network.nodes[network.links[link].target].id;
      if (names(tail, ",", head) || names(head, ",", tail) || names(tail, "->", head) ||
          failure == tail || failure == head) {
        failed.push_back(link);
      }
    }
    if (failed.size() == before) {
      reject_value("--fail", failure, "a link of the network, as A,B or A->B, or a node");
    }
  }
  std::ranges::sort(failed);
  failed.erase(std::ranges::unique(failed).begin(), failed.end());
  return failed;
}

}  // namespace gapless::cli
