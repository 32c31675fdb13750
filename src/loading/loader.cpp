#include "loading/loader.hpp"

#include <algorithm>

#include "core/parallel.hpp"

namespace gapless {
namespace {

Pieces trips_of(const JoinedDemand& demand, const Device& device) {
  // A GPU is busy only with thousands of destinations at once, and its batch takes no host memory.
  constexpr std::int64_t on_gpu = std::int64_t{1} << 30;
  Pieces trips{.least = demand.most_trips(),
               .bytes = sizeof(std::int32_t),
               .bytes_per_step = sizeof(double)};
  if (!device.is_host()) trips.batch_bytes = on_gpu;
  return trips;
}

}  // namespace

Loader::Loader(const Context& context, const Network& network, const DeviceGraph& graph,
               const JoinedDemand& demand, std::int64_t steps)
    : graph_(graph),
      room_(plan_paths(context, graph, std::max<std::int64_t>(steps, 1),
                       trips_of(demand, graph.device()))),
      arrivals_{std::vector<double>(demand.destinations()),
                std::vector<std::uint8_t>(demand.destinations())} {
  if (room_.bundle > 1 && demand.destinations() >= least_bundles * room_.bundle)
    nearness_.emplace(context, network, demand);
  // A batch also ends while the wait for it is short, so that progress shows and a stop is heard.
  constexpr std::int64_t arcs_per_crew = 1 << 22;
  const std::int64_t work = std::int64_t{graph.view().arc_count} * (1 + room_.steps / 8) + 1;
  const std::int64_t most = std::int64_t{room_.crews} * (room_.bundle + arcs_per_crew / work);
  const std::vector<std::int64_t>& starts = demand.trip_starts();
  std::int64_t trips = 0;
  for (std::int32_t first = 0; first < demand.destinations(); first = batch_starts_.back()) {
    const auto fitting = std::ranges::upper_bound(starts, starts[first] + room_.pieces) - 1;
    const std::int64_t end = std::min(fitting - starts.begin(), first + most);
    batch_starts_.push_back(static_cast<std::int32_t>(end));
    trips = std::max(trips, starts[end] - starts[first]);
  }
  Device& device = graph.device();
  inbound_ = Buffer<Inbound>(device, demand.destinations());
  is_cut_off_ = Buffer<std::uint8_t>(device, demand.destinations());
  loads_ = Buffer<double>(device, std::int64_t{graph.view().arc_count} * room_.steps);
  trips_ = std::make_unique<TripStore>(device, thread_count(context), demand, trips, room_.steps);
}

void Loader::stage(std::size_t batch, StepRange steps, bool is_repeat) {
  const std::int32_t first = batch_starts_[batch];
  const std::int32_t count = batch_starts_[batch + 1] - first;

  std::vector<Inbound> inbound(count);
  std::vector<double> totals(count);
  trips_->fill(first, steps, inbound, totals);
  staged_.clear();
  for (std::int32_t index = 0; index < count; ++index) {
    if (inbound[index].count == 0) continue;
    if (!is_repeat) arrivals_.demand[first + index] += totals[index];
    staged_.push_back(first + index);
  }
  if (staged_.empty()) return;
  if (nearness_) nearness_->sort(staged_, room_.bundle);
  std::vector<Inbound> ordered(staged_.size());
  std::ranges::transform(staged_, ordered.begin(),
                         [&](int destination) { return inbound[destination - first]; });
  inbound_.upload(ordered);
}

std::vector<double> Loader::load(StepRange steps, const std::function<void(double)>& before_batch) {
  Device& device = graph_.device();
  const bool is_repeat = last_steps_ == steps;
  const std::size_t batches = batch_starts_.size() - 1;
  last_steps_ = steps;
  loads_.zero();
  for (std::size_t batch = 0; batch < batches; ++batch) {
    before_batch(static_cast<double>(batch) / static_cast<double>(batches));
    if (!is_repeat || batches > 1) stage(batch, steps, is_repeat);
    const auto count = static_cast<int>(staged_.size());
    if (count == 0) continue;
    const TripRoom& there = trips_->room();
    device.paths().load(graph_.view(),
                        {inbound_.data(), count, there.origins, there.amounts, steps.count},
                        std::min(room_.crews, count), loads_.data(), is_cut_off_.data());
    if (is_repeat) continue;
    std::vector<std::uint8_t> is_cut_off(count);
    device.download(is_cut_off.data(), is_cut_off_.data(), count);
    for (int index = 0; index < count; ++index) {
      arrivals_.is_cut_off[staged_[index]] |= is_cut_off[index];
    }
  }
  std::vector<double> loads(std::int64_t{graph_.view().arc_count} * steps.count);
  device.download(loads.data(), loads_.data(), loads.size() * sizeof(double));
  return loads;
}

}  // namespace gapless
