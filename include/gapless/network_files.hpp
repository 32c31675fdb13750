// Networks, demand and trips in files, each plain or gzipped. A format is known by the contents.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gapless/context.hpp"
#include "gapless/files.hpp"
#include "gapless/loads.hpp"
#include "gapless/network.hpp"
#include "gapless/route.hpp"

namespace gapless {

struct NetworkReadOptions {
  // Names of columns or attributes; obvious names are found without them.
  std::string cost;
  std::string capacity;
  std::string node_name;  ///< In GML and GraphML: "id", "label" or any other attribute.
  /// Without `node_name`, nodes go by their labels if those match these ids as well as theirs do.
  std::vector<std::string> wanted_ids;

  // What a unit of a TNTP link's toll, and of its length, adds to its cost.
  double toll_weight = 0;
  double distance_weight = 0;

  CsvOptions csv;
};

struct NetworkFile {
  Network network;
  std::string format;  ///< Such as "TNTP".
  std::string cost;    ///< The column or attribute that gave the costs, if one did.
  std::vector<std::string> warnings;
};

/// CSV, TNTP, GML or GraphML.
NetworkFile read_network(const Context& context, const std::string& path,
                         const NetworkReadOptions& options = {});

/// Ids, with positions if the file has them: CSV or TNTP.
std::vector<Node> read_nodes(const Context& context, const std::string& path,
                             const CsvOptions& spelling = {});

/// Gives the nodes of `network` the positions that `nodes` have. Returns how many now have one.
std::int64_t place_nodes(Network& network, std::span<const Node> nodes);

/// Names of the columns of long demand or of trips; obvious names are found without them.
struct ColumnNames {
  std::string time;
  std::string source;
  std::string target;
  std::string value;
  std::string end;    ///< Of trips.
  TimeOptions times;  ///< How the columns of times are read.
};

struct DemandFile {
  Demand demand;
  std::string format;
  std::string value_column;                           ///< Of a long file.
  std::vector<std::vector<std::int64_t>> zone_lines;  ///< For each zone, the lines that name it.
  std::vector<std::string> warnings;
};

/// Long CSV, a wide table with columns named "A->B", an origin-destination matrix, or TNTP.
/// Without `duplicates`, lines of a long file for the same time and pair add up, with a warning.
DemandFile read_demand(const Context& context, const std::string& path,
                       const ColumnNames& columns = {}, std::optional<Duplicates> duplicates = {},
                       const CsvOptions& spelling = {});

/// Reads and spells times as a file does.
class TimeSpelling {
 public:
  /// `example` is such as "2024-03-01 12:30", "1709296200" or "7".
  explicit TimeSpelling(std::string example = "0");
  // `Parts` are for the library's own use.
  struct Parts;
  explicit TimeSpelling(std::shared_ptr<const Parts> parts);

  /// Whether times are seconds since 1970, and not plain numbers.
  [[nodiscard]] bool is_clock() const;
  [[nodiscard]] std::optional<double> parse(std::string_view text) const;
  [[nodiscard]] std::string operator()(double time) const;

 private:
  std::shared_ptr<const Parts> parts_;
};

struct TripFile {
  Trips trips;
  TimeSpelling spelling;
  std::string value_column;         ///< Empty if each trip counts 1.
  std::vector<std::int64_t> lines;  ///< One for each trip.
  std::vector<std::string> warnings;
};

TripFile read_trips(const Context& context, const std::string& path,
                    const ColumnNames& columns = {}, const CsvOptions& spelling = {});

/// Writes `source,target,cost[,capacity]`.
void write_links(const Context& context, const Network& network, const std::string& path,
                 Outputs& outputs);

/// Writes `time,source,target,value,end`.
void write_trips(const Context& context, const Trips& trips, const TimeSpelling& spelling,
                 const std::string& path, Outputs& outputs);

/// Writes `[time,]source,target,load[,utilisation][,before,change]` for every step and link.
void write_loads(const Context& context, const Network& network, const Demand& demand,
                 const LoadResult& result, const std::string& path, Outputs& outputs);

/// The files of one route. Those that are not wanted are empty.
struct RoutePaths {
  std::string route;       ///< `time,node,weight`
  std::string importance;  ///< `time,source,target,weight`, where that is not 0
  std::string demand;      ///< `time,source,target,value`
};

void write_route(const Context& context, const Network& network, const RouteOptions& options,
                 const RouteResult& result, const TimeSpelling& spelling, const RoutePaths& paths,
                 Outputs& outputs);

}  // namespace gapless
