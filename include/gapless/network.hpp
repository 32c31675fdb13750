// A network of directed links, and the traffic that wants to cross it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gapless/table.hpp"

namespace gapless {

/// Longitude and latitude, or any other plane coordinates. Only pictures use them.
struct Position {
  double x = 0;
  double y = 0;
};

struct Node {
  std::string id;
  bool is_through = true;  ///< If false, a path may start or end here, but not pass.
  std::optional<Position> position;
};

/// One direction between two nodes, which are places in `Network::nodes`. A path pays
/// `cost + fixed_cost` for it. At equilibrium, and if it has a capacity, `cost` is multiplied by
/// `1 + alpha * (load / capacity)^beta`, the function of the US Bureau of Public Roads.
struct Link {
  std::int32_t source = 0;
  std::int32_t target = 0;
  double cost = 0;
  std::optional<double> capacity;
  double alpha = 0.15;
  double beta = 4;
  double fixed_cost = 0;  ///< Such as a toll, in the unit of `cost`.
};

/// Ids are unique. Links may be parallel; one from a node to itself carries nothing.
struct Network {
  std::vector<Node> nodes;
  std::vector<Link> links;
};

/// Places in `Demand::zones`.
struct ZonePair {
  std::int32_t source = 0;
  std::int32_t target = 0;
};

/// How much goes from zone to zone in each time step. No value may be negative.
struct Demand {
  std::vector<std::string> zones;  ///< Joined by id to a network's nodes.
  /// One for each column; a pair may come twice. Empty with `zones * zones` columns: column
  /// `source * zones + target`, so that each row is a whole origin-destination matrix.
  std::vector<ZonePair> pairs;
  /// A row for each time step, or one row. A hole or an absent cell carries nothing.
  Table table;
};

}  // namespace gapless
