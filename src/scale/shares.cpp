#include "scale/shares.hpp"

#include <algorithm>
#include <chrono>
#include <numeric>

#include "kernels/buffer.hpp"

namespace gapless {

template <class T>
double measure_speed(Device& device, const Shards<T>& shards, int used, int width) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::duration<double> long_enough(0.03);
  const std::int64_t rows = shards.largest_rows();
  Buffer<T> lines(device, (2 * rows + shards.columns()) * width);
  Buffer<StepTotals> totals(device, 1);
  lines.zero();
  totals.zero();
  const Lines<T> all{lines.data(), 2 * rows + shards.columns(), width};
  const auto pass = [&] {
    for (const Shard<T>& shard : shards.all()) {
      shard.cells->add_gradient({Side::rows, all.slice(2 * rows, shards.columns()), used},
                                all.slice(0, shard.rows), all.slice(rows, shard.rows),
                                totals.data());
    }
    static_cast<void>(totals.download());
  };
  pass();  // The first loads code and takes memory.
  const auto start = Clock::now();
  int passes = 0;
  for (; passes < 3 || Clock::now() - start < long_enough; ++passes) pass();
  return passes / std::chrono::duration<double>(Clock::now() - start).count();
}

std::vector<double> share_out(std::vector<double> speeds, std::span<const double> limits) {
  constexpr double nearly_equal = 0.8;
  const double fastest = std::ranges::max(speeds);
  for (double& speed : speeds) speed = speed > nearly_equal * fastest ? 1 : speed / fastest;

  // Ranks that reach their limits soonest come first, and leave the rest to the others.
  std::vector<std::size_t> order(speeds.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {},
                           [&](std::size_t rank) { return limits[rank] / speeds[rank]; });
  std::vector<double> shares(speeds.size());
  double work = 1;
  double speed = std::reduce(speeds.begin(), speeds.end());
  for (const std::size_t rank : order) {
    shares[rank] = std::min(limits[rank], work * speeds[rank] / speed);
    work -= shares[rank];
    speed -= speeds[rank];
  }
  return shares;
}

template double measure_speed(Device&, const Shards<float>&, int, int);
template double measure_speed(Device&, const Shards<double>&, int, int);

}  // namespace gapless
