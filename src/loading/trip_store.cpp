// Pinning memory costs more than filling it. So trips reach a GPU in short runs: each thread has a
// small room, and copies one run while others gather theirs.
#include "loading/trip_store.hpp"

#include <algorithm>
#include <atomic>

#include "core/arithmetic.hpp"
#include "core/parallel.hpp"

namespace gapless {
namespace {

std::int64_t room_bytes(std::int64_t trips, int steps) {
  constexpr std::int64_t line = 64;
  return round_up(
      trips * std::int64_t{sizeof(double)} * steps + trips * std::int64_t{sizeof(std::int32_t)},
      line);
}

TripRoom room_at(std::byte* memory, std::int64_t trips, int steps) {
  auto* amounts = reinterpret_cast<double*>(memory);
  return {reinterpret_cast<std::int32_t*>(amounts + trips * steps), amounts};
}

}  // namespace

TripStore::TripStore(Device& device, int threads, const JoinedDemand& demand, std::int64_t trips,
                     int steps)
    : device_(device), demand_(demand), threads_(threads), steps_(steps), run_trips_(trips) {
  if (device.is_host() || trips == 0) {
    pages_ = Pages(room_bytes(trips, steps));
    room_ = room_at(pages_.bytes().data(), trips, steps);
    return;
  }
  constexpr std::int64_t run_amounts = 1 << 17;
  constexpr int most_lanes = 16;
  run_trips_ = std::min(trips, std::max(run_amounts / steps, demand.most_trips()));
  threads_ = static_cast<int>(
      std::min<std::int64_t>(std::min(threads, most_lanes), ceil_div(trips, run_trips_)));
  pages_ = Pages(threads_ * room_bytes(run_trips_, steps));
  pages_.pin(device);
  while (std::ssize(lanes_) < threads_) lanes_.push_back(device.transfers()->open_lane());
  there_ = Buffer<std::byte>(device, room_bytes(trips, steps));
  room_ = room_at(there_.data(), trips, steps);
}

std::vector<std::int32_t> TripStore::cut_runs(std::int32_t first, std::int32_t end) const {
  constexpr std::int32_t most_destinations = 32;
  const std::vector<std::int64_t>& starts = demand_.trip_starts();
  std::vector<std::int32_t> runs{first};
  for (std::int32_t next = first + 1; next < end; ++next) {
    if (next - runs.back() == most_destinations ||
        starts[next + 1] - starts[runs.back()] > run_trips_) {
      runs.push_back(next);
    }
  }
  runs.push_back(end);
  return runs;
}

void TripStore::fill(std::int32_t first, StepRange steps, std::span<Inbound> inbound,
                     std::span<double> totals) {
  const auto runs = cut_runs(first, first + static_cast<std::int32_t>(inbound.size()));
  const std::int64_t run_count = std::ssize(runs) - 1;
  if (!lanes_.empty()) device_.transfers()->finish();
  std::atomic<std::int64_t> next = 0;
  parallel_for(threads_, std::min<std::int64_t>(threads_, run_count), [&](std::int64_t thread) {
    for (auto run = next++; run < run_count; run = next++) {
      const auto some = inbound.subspan(runs[run] - first, runs[run + 1] - runs[run]);
      const std::int64_t start = demand_.trip_starts()[runs[run]] - demand_.trip_starts()[first];
      const TripRoom place{room_.origins + start, room_.amounts + start * steps.count};
      const TripRoom own = lanes_.empty()
                               ? place
                               : room_at(&pages_.bytes()[thread * room_bytes(run_trips_, steps_)],
                                         run_trips_, steps_);
      demand_.gather(runs[run], steps, some, own, totals.subspan(runs[run] - first));
      const std::int64_t trips = some.back().first + some.back().count;
      for (Inbound& one : some) one.first += start;
      if (lanes_.empty()) continue;
      lanes_[thread]->upload(place.origins, own.origins, trips * sizeof(std::int32_t));
      lanes_[thread]->upload(place.amounts, own.amounts, trips * steps.count * sizeof(double));
    }
  });
}

}  // namespace gapless
