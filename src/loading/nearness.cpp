#include "loading/nearness.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "backends/open_device.hpp"
#include "core/arithmetic.hpp"
#include "loading/distances.hpp"

namespace gapless {
namespace {

constexpr int landmark_unit = 8;

}  // namespace

Nearness::Nearness(const Context& context, const Network& network, const JoinedDemand& demand) {
  const std::int64_t count = demand.destinations();
  const auto node_of = [&](std::int64_t destination) {
    return demand.node_of(demand.zone_of(static_cast<std::int32_t>(destination)));
  };
  // Each costs a search, which must stay a small part of the work.
  std::vector<std::int32_t> landmarks(landmark_unit * std::clamp<std::int64_t>(count / 256, 1, 4));
  places_ = {count, std::ssize(landmarks), std::vector<float>(count * landmarks.size())};
  for (std::int64_t mark = 0; mark < places_.columns; ++mark) {
    // Where a link starts: from a destination there may be no way on.
    const std::int64_t link = (2 * mark + 1) * std::ssize(network.links) / (2 * places_.columns);
    landmarks[mark] = network.links.empty() ? 0 : network.links[link].source;
  }
  const Context on_cpu{
      .device = DeviceKind::cpu, .threads = context.threads, .should_stop = context.should_stop};
  const DenseMatrix<double> distances =
      distances_from(on_cpu, *open_device(on_cpu, 0), network, landmarks);

  double longest = std::numeric_limits<double>::min();
  for (const double distance : distances.values) {
    if (distance != no_path) longest = std::max(longest, distance);
  }
  constexpr double out_of_reach = 2;
  for (std::int64_t destination = 0; destination < count; ++destination) {
    for (std::int64_t mark = 0; mark < places_.columns; ++mark) {
      const double share = distances(mark, node_of(destination)) / longest;
      places_(destination, mark) = static_cast<float>(std::min(share, out_of_reach));
    }
  }
}

float Nearness::squared_gap(std::int32_t left, std::int32_t right) const {
  std::array<float, landmark_unit> sums{};
  for (std::int64_t first = 0; first < places_.columns; first += landmark_unit) {
#pragma GCC unroll 8
    for (int mark = 0; mark < landmark_unit; ++mark) {
      const float gap = places_(left, first + mark) - places_(right, first + mark);
      sums[mark] += gap * gap;
    }
  }
  return std::reduce(sums.begin(), sums.end());
}

std::int32_t Nearness::farthest(std::span<const std::int32_t> among, std::int32_t from) const {
  std::pair<float, std::int32_t> best{0, from};
  for (const std::int32_t other : among) best = std::max(best, {squared_gap(from, other), other});
  return best.second;
}

/// Cuts them in two across their longest extent, and each half again.
void Nearness::sort(std::span<std::int32_t> destinations, int bundle) const {
  const std::int64_t half = ceil_div(std::ssize(destinations), bundle) / 2 * bundle;
  if (half == 0) return;
  const std::int32_t start = farthest(destinations, destinations[0]);
  const std::int32_t end = farthest(destinations, start);
  std::vector<std::pair<float, std::int32_t>> along;
  for (const std::int32_t own : destinations) {
    along.emplace_back(squared_gap(own, start) - squared_gap(own, end), own);
  }
  std::nth_element(along.begin(), along.begin() + half, along.end());
  std::ranges::transform(along, destinations.begin(), [](const auto& one) { return one.second; });
  sort(destinations.first(half), bundle);
  sort(destinations.subspan(half), bundle);
}

}  // namespace gapless
