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
  CsvOptions csv;  ///< Of the demand or the trips.

  /// What of it holds for links and nodes too.
  [[nodiscard]] CsvOptions network_csv() const {
    return {.encoding = csv.encoding, .decimal_mark = csv.decimal_mark};
  }
};

/// Returns --network.
Option add_network(Parser& command, NetworkFlags& flags);

/// The network with the positions of --nodes. `zones` are the ids that will be looked up in it.
NetworkFile read_links(const Context& context, const NetworkFlags& flags,
                       const std::vector<std::string>& zones);

/// The summary's line about it.
std::string network_line(const std::string& origin, const NetworkFile& file);

/// Such as `, with values from "mbps"`; empty where the name says as much.
std::string with_column(const std::string& role, const std::string& name);

/// Such as "trips.csv, lines 3, 7 and 9", or with "and 20 more".
std::string locate_lines(const std::string& path, const std::vector<std::int64_t>& lines);

struct UnknownZone {
  std::string id;
  std::vector<std::int64_t> lines;  ///< All that name it.
};

/// Lists them as `unknown_zones`, and warns of the first few.
void tell_unknown(const std::string& path, const std::vector<UnknownZone>& zones, Outcome& outcome);

}  // namespace gapless::cli
