#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "kernels/buffer.hpp"
#include "kernels/transfers.hpp"
#include "loading/joined_demand.hpp"
#include "shards/pages.hpp"

namespace gapless {

/// The trips to a batch of destinations, where a device's kernels can read them.
class TripStore {
 public:
  /// With room for `trips` of `steps` amounts each. The device and the demand must outlive it.
  TripStore(Device& device, int threads, const JoinedDemand& demand, std::int64_t trips, int steps);

  [[nodiscard]] const TripRoom& room() const { return room_; }

  /// Replaces them, as `JoinedDemand::gather` does, but for many destinations.
  void fill(std::int32_t first, StepRange steps, std::span<Inbound> inbound,
            std::span<double> totals);

 private:
  /// Where the runs of destinations start that one thread gathers at once, and the end.
  [[nodiscard]] std::vector<std::int32_t> cut_runs(std::int32_t first, std::int32_t end) const;

  Device& device_;
  const JoinedDemand& demand_;
  int threads_;
  int steps_;
  std::int64_t run_trips_;  ///< The most in a run.
  Pages pages_;             ///< The room itself, or for a device with its own memory, a run a lane.
  std::vector<std::unique_ptr<Lane>> lanes_;
  Buffer<std::byte> there_;
  TripRoom room_{};
};

}  // namespace gapless
