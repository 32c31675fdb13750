#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "gapless/context.hpp"
#include "loading/device_graph.hpp"
#include "loading/joined_demand.hpp"
#include "loading/nearness.hpp"
#include "loading/room.hpp"
#include "loading/trip_store.hpp"

namespace gapless {

/// What became of the traffic to each destination, over the steps that were loaded.
struct Arrivals {
  std::vector<double> demand;
  std::vector<std::uint8_t> is_cut_off;  ///< Whether some of it had no path.
};

/// Sends a demand along the cheapest paths, in batches of destinations.
class Loader {
 public:
  /// `steps` is the most that are worth loading at once. All arguments must outlive it.
  Loader(const Context& context, const Network& network, const DeviceGraph& graph,
         const JoinedDemand& demand, std::int64_t steps);

  [[nodiscard]] int most_steps() const { return room_.steps; }
  [[nodiscard]] const Arrivals& arrivals() const { return arrivals_; }

  /// Returns `steps.count` loads for each arc, under the graph's present costs. The same steps may
  /// be loaded again straight away: they count once in `arrivals`, and if one batch holds them,
  /// they stay on the device. `before_batch` is told the share that is done.
  std::vector<double> load(StepRange steps, const std::function<void(double)>& before_batch);

 private:
  void stage(std::size_t batch, StepRange steps, bool is_repeat);

  const DeviceGraph& graph_;
  PathRoom room_;
  std::optional<Nearness> nearness_;
  std::vector<std::int32_t> batch_starts_{0};
  std::optional<StepRange> last_steps_;
  Arrivals arrivals_;

  std::vector<std::int32_t> staged_;  ///< The batch's destinations that have any traffic.
  std::unique_ptr<TripStore> trips_;
  Buffer<Inbound> inbound_;
  Buffer<double> loads_;
  Buffer<std::uint8_t> is_cut_off_;
};

}  // namespace gapless
