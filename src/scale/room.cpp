#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "comm/ranks.hpp"
#include "scale/free_memory.hpp"
#include "scale/plan.hpp"
#include "shards/spool.hpp"

namespace gapless {
namespace {

/// What is free changes while a job runs, and allocators waste some.
std::int64_t safe_share(std::int64_t free, std::int64_t takers) {
  return free / 10 * 9 / takers;
}

/// The driver's context and code take memory too. A cap too small to hold them as well is taken
/// to mean the working memory alone.
std::int64_t less_the_driver(std::int64_t cap) {
  constexpr std::int64_t driver_bytes = std::int64_t{768} << 20;
  return std::max(cap - driver_bytes, std::min(cap, driver_bytes));
}

}  // namespace

std::int64_t free_host_bytes() {
  std::int64_t free = free_memory_under("/");
  if (rlimit cap{}; ::getrlimit(RLIMIT_AS, &cap) == 0 && cap.rlim_cur != RLIM_INFINITY) {
    std::int64_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    const auto most = static_cast<std::int64_t>(std::min<rlim_t>(cap.rlim_cur, INT64_MAX));
    free = std::clamp<std::int64_t>(most - pages * ::sysconf(_SC_PAGESIZE), 0, free);
  }
  return free;
}

Room measure_room(const Context& context, World& world, const Team& team) {
  std::vector<Device*> devices;
  for (const auto& device : team) devices.push_back(device.get());
  const std::vector<double> all_gpus = collect_gpus(world, devices);
  const auto own_gpus = std::span(all_gpus).subspan(world.place().index * team.size(), team.size());

  const int neighbours = world.local_place().size;
  Room room{.ranks = static_cast<int>(team.size()),
            .host_bytes = safe_share(free_host_bytes(), neighbours),
            .disk_bytes = Spool::free_bytes() / neighbours,
            .processes = world.place().size};
  room.cache_bytes = room.host_bytes;
  for (std::size_t rank = 0; rank < team.size(); ++rank) {
    const Transfers* transfers = team[rank]->transfers();
    if (transfers == nullptr) continue;
    std::int64_t bytes =
        safe_share(transfers->free_bytes(), std::ranges::count(all_gpus, own_gpus[rank]));
    if (context.memory > 0) {
      bytes = std::min(
          bytes, less_the_driver(context.memory) / std::ranges::count(own_gpus, own_gpus[rank]));
    }
    room.gpu_bytes.push_back(bytes);
  }
  if (room.gpu_bytes.empty() && context.memory > 0) {
    room.host_bytes = std::min(room.host_bytes, context.memory);
  }
  world.barrier();  // Nobody takes memory before all have looked.
  return room;
}

}  // namespace gapless
