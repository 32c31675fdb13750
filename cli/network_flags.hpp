// What `load` and `route` share: the files of a network, and the names of columns.
#pragma once

#include <string>
#include <vector>

#include "gapless/network_report.hpp"
#include "outcome.hpp"
#include "section.hpp"

namespace gapless::cli {

struct NetworkFlags {
  std::string links;
  std::string nodes;
  NetworkReadOptions reading;
  ColumnNames columns;
};

/// Returns --network.
Option add_network(Parser& command, NetworkFlags& flags);

/// The network with the positions of --nodes. `zones` are the ids that will be looked up in it.
NetworkFile read_links(const Context& context, const NetworkFlags& flags,
                       const std::vector<std::string>& zones);

/// The summary's line about it.
std::string network_line(const std::string& origin, const Network& network);

struct UnknownZone {
  std::string id;
  std::int64_t line = 0;  ///< The first that names it.
};

/// Lists them as `unknown_zones`, and warns of the first few.
void tell_unknown(const std::string& path, const std::vector<UnknownZone>& zones, Outcome& outcome);

}  // namespace gapless::cli
