#include "loading/room.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "gapless/error.hpp"
#include "kernels/paths.hpp"
#include "kernels/transfers.hpp"

namespace gapless {
namespace {

constexpr std::int64_t mebibyte = 1 << 20;
/// With so many steps at once, finding the paths again for the next ones costs little.
constexpr std::int64_t most_steps = 128;

/// More is of no use. It is a round figure since the plan decides the last digits of a result.
std::int64_t ample_bytes(Device& device) {
  if (device.is_host()) return 2048 * mebibyte;
  const auto free = static_cast<std::uint64_t>(device.transfers()->free_bytes());
  return std::min(8192 * mebibyte, static_cast<std::int64_t>(std::bit_floor(free / 2)));
}

}  // namespace

PathRoom plan_paths(const Context& context, const DeviceGraph& graph, std::int64_t steps,
                    const Pieces& pieces) {
  Device& device = graph.device();
  const PathGraph& view = graph.view();
  const std::int64_t budget = context.memory > 0 ? context.memory : ample_bytes(device);
  // Bundles take one step at a time, and still serve a few steps sooner.
  constexpr std::int64_t few_steps = 6;
  if (steps > 1 && steps <= few_steps && device.paths().crews_for(view, 1).bundle > 1) steps = 1;
  for (auto at_once = static_cast<int>(std::min(steps, most_steps));; at_once /= 2) {
    const Crews crews = device.paths().crews_for(view, at_once);
    const std::int64_t crew = std::max<std::int64_t>(crews.bytes_each, 1);
    const std::int64_t piece = pieces.bytes + pieces.bytes_per_step * at_once;
    const std::int64_t loads = std::int64_t{sizeof(double)} * view.arc_count * at_once;
    const std::int64_t per_destination = sizeof(Inbound) + 1;
    const std::int64_t needed =
        graph.device_bytes() + per_destination * view.nodes + loads + crew + pieces.least * piece;
    // Steps give way until a good part of the device can be kept busy.
    if (at_once > 1 && needed + crews.count / 4 * crew > budget) continue;
    if (context.memory > 0 && needed > budget) {
      throw Error(ErrorKind::bad_option,
                  fmt::format("paths in this network need {} bytes of working memory, and {} are "
                              "allowed; raise --memory",
                              needed, budget));
    }
    const std::int64_t spare = std::max<std::int64_t>(budget - needed, 0);
    const std::int64_t more_crews = std::min<std::int64_t>(crews.count - 1, spare / 4 * 3 / crew);
    const std::int64_t batch_bytes = std::min(spare - more_crews * crew, pieces.batch_bytes);
    return {at_once, static_cast<int>(1 + more_crews), crews.bundle,
            pieces.least + batch_bytes / piece};
  }
}

}  // namespace gapless
