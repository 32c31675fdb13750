// Times link loads, from a network and a demand in host memory to loads in host memory.
//
//   gapless_time_loads NETWORK all-pairs|TRIPS GAP cpu|cuda THREADS RUNS LOADS.npy
//
// A GAP of 0 means no equilibrium. Prints one JSON object, and leaves the loads for the caller to
// check. Without an equilibrium it also times the kernel alone, on trips that are on the device.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "backends/open_device.hpp"
#include "gapless/error.hpp"
#include "gapless/network_files.hpp"
#include "kernels/mirror.hpp"
#include "loading/device_graph.hpp"
#include "loading/link_loads.hpp"
#include "loading/nearness.hpp"
#include "loading/trip_store.hpp"
#include "program.hpp"
#include "seconds_of.hpp"

namespace gapless {
namespace {

/// Chicago's published flows have this many minutes for each mile.
constexpr double distance_weight = 0.04;

/// Node i sends node j an amount of 1 + (i + 3j) mod 7.
Demand all_pairs(const Network& network) {
  Demand demand;
  const std::int64_t nodes = std::ssize(network.nodes);
  DenseMatrix<double> table{1, nodes * nodes, {}};
  for (std::int64_t source = 0; source < nodes; ++source) {
    demand.zones.push_back(network.nodes[source].id);
    for (std::int64_t target = 0; target < nodes; ++target) {
      table.values.push_back(static_cast<double>(1 + (source + 3 * target) % 7));
    }
  }
  demand.table.values = std::move(table);
  return demand;
}

/// Appends the loads that it finds to `checked`, as a further row.
std::vector<double> time_resident(const Context& context, Device& device, const Network& network,
                                  const Demand& demand, int runs, DenseMatrix<double>& checked) {
  const JoinedDemand joined(network, demand, context.threads);
  std::vector<Inbound> inbound(joined.destinations());
  std::vector<double> totals(inbound.size());
  TripStore store(device, context.threads, joined, joined.trip_starts().back(), 1);
  store.fill(0, {0, 1}, inbound, totals);
  const DeviceGraph graph(device, network);
  const Crews most = device.paths().crews_for(graph.view(), 1);
  std::vector<std::int32_t> order(inbound.size());
  std::iota(order.begin(), order.end(), 0);
  Nearness(context, network, joined).sort(order, most.bundle);
  std::vector<Inbound> ordered(order.size());
  std::ranges::transform(order, ordered.begin(), [&](int place) { return inbound[place]; });
  const Mirror<Inbound> inbound_there(device, ordered);
  const TripBatch trips{inbound_there.data(), joined.destinations(), store.room().origins,
                        store.room().amounts};
  const int crews = std::min(most.count, trips.destinations);
  Buffer<double> loads(device, graph.view().arc_count);
  const Buffer<std::uint8_t> is_cut_off(device, trips.destinations);
  std::vector<double> found;
  auto seconds = seconds_of(runs, [&] {
    loads.zero();
    device.paths().load(graph.view(), trips, crews, loads.data(), is_cut_off.data());
    found = loads.download();
  });
  checked.values.resize(++checked.rows * checked.columns);
  for (std::size_t arc = 0; arc < found.size(); ++arc) {
    checked(checked.rows - 1, graph.links()[arc]) = found[arc];
  }
  return seconds;
}

}  // namespace

void run(const std::vector<std::string>& arguments) {
  if (arguments.size() != 7) throw Error(ErrorKind::bad_option, "run this through bench/run.py");
  const Context context{.device = arguments[3] == "cuda" ? DeviceKind::cuda : DeviceKind::cpu,
                        .threads = std::stoi(arguments[4])};
  const bool is_all_pairs = arguments[1] == "all-pairs";
  const Network network =
      read_network(context, arguments[0], {.distance_weight = is_all_pairs ? 0 : distance_weight})
          .network;
  const Demand demand =
      is_all_pairs ? all_pairs(network) : read_demand(context, arguments[1]).demand;
  LoadOptions options;
  if (const double gap = std::stod(arguments[2]); gap > 0) {
    options = {.is_equilibrium = true, .gap = gap};
  }
  const int runs = std::stoi(arguments[5]);
  const auto device = open_device(context, 0);

  Assignment found;
  const std::vector<double> seconds = seconds_of(
      runs, [&] { found = link_loads_on(context, *device, options, network, demand).assignment; });
  std::vector<double> resident;
  if (!options.is_equilibrium) {
    resident = time_resident(context, *device, network, demand, runs, found.loads);
  }
  Outputs outputs;
  write_table(context, {.values = found.loads}, arguments[6], outputs);
  outputs.commit();
  fmt::print("{{\"seconds\": {::.5f}, \"resident_seconds\": {::.5f}, \"iterations\": {}}}\n",
             seconds, resident, found.convergence.value_or(Convergence{}).iterations);
}

}  // namespace gapless
