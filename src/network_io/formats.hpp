// The readers of single formats, and what they share.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "gapless/error.hpp"
#include "gapless/network_files.hpp"
#include "io/named_csv.hpp"
#include "network_io/graph.hpp"

namespace gapless {

/// Tells the lines of places that come in the order of the input, and reads it only once.
class LineCounter {
 public:
  explicit LineCounter(const Input& input);

  std::int64_t operator()(const char* place);

 private:
  const char* at_;
  char newline_;
  std::int64_t line_ = 1;
};

/// The column that `option` named as `name`, or else the one that was `found`.
inline std::optional<std::size_t> named_or(const NamedCsv& file, const std::string& name,
                                           std::string_view option,
                                           std::optional<std::size_t> found) {
  return name.empty() ? found : file.named(name, option);
}

/// Adds the link, which stands at `place`, unless one of its numbers is negative. A capacity of 0
/// means none.
void add_link(const Input& input, const char* place, Link link, Network& network);

/// The warning about a file that gives its links no cost.
std::string no_costs(const Input& input);

NetworkFile network_of(const Input& input, const Graph& graph, const NetworkReadOptions& options);

bool looks_like_tntp(std::string_view text);
NetworkFile read_tntp_network(const Context& context, const Input& input,
                              const NetworkReadOptions& options);
DemandFile read_tntp_demand(const Context& context, const Input& input,
                            std::optional<Duplicates> duplicates);
/// Nothing unless the input is a TNTP list of nodes.
std::optional<std::vector<Node>> read_tntp_nodes(const Context& context, const Input& input);

}  // namespace gapless
