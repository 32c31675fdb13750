// Made-up tables with known answers, for examples and benchmarks.
#pragma once

#include <cstdint>
#include <optional>

#include "gapless/context.hpp"
#include "gapless/fill.hpp"
#include "gapless/route.hpp"
#include "gapless/table.hpp"

namespace gapless {

enum class Example {
  traffic,   ///< Daily cycles between routers every 5 minutes, with lost polls and outages.
  low_rank,  ///< The product of two Gaussian factors, with values of variance 1.
  ratings,   ///< A sparse table of 1 to 5 stars, in which some items are far more popular.
  counters,  ///< That traffic as the readings of 32-bit counters. Its truth has the rates.
};

/// Each example has its own defaults for what is left out.
struct GenerateOptions {
  Example example = Example::traffic;
  std::optional<std::int64_t> rows;
  std::optional<std::int64_t> columns;
  std::optional<int> rank;
  std::optional<double> known;  ///< The share of cells, above 0 and at most 1.
  std::optional<double> noise;  ///< Its standard deviation; relative to the value, for traffic.
  Precision precision = Precision::automatic;  ///< Of a dense table; float64 unless asked.
  bool with_truth = false;
  int events = 0;  ///< Sudden rises and drops in traffic, which the truth lacks.
};

struct Generated {
  Table table;
  /// The table without its holes. For ratings, a sample of the cells that `table` lacks.
  std::optional<Table> truth;
};

Generated generate(const Context& context, const GenerateOptions& options);

/// A mesh of two-way links between nodes "r1", "r2" and so on, which `Example::traffic` has too.
/// Costs are seconds of travel.
Network generate_network(const Context& context, int nodes);

/// Four weeks of trips between the nodes of that network, in seconds since 1970: toward its middle
/// in the morning, and out of it in the evening.
Trips generate_trips(const Context& context, int nodes, std::int64_t count);

}  // namespace gapless
