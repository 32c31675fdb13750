// Where a fit keeps its cells, decided before any work.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "backends/open_device.hpp"
#include "comm/world.hpp"
#include "gapless/context.hpp"
#include "lowrank/settings.hpp"
#include "shards/row_source.hpp"

namespace gapless {

/// What one process may use. A caller takes its own buffers off `host_bytes` before it plans.
struct Room {
  int ranks = 1;
  std::vector<std::int64_t> gpu_bytes;  ///< For each rank; empty if they compute on the host.
  std::int64_t host_bytes = 0;
  std::int64_t disk_bytes = 0;
  std::int64_t cache_bytes = 0;  ///< What the machine could cache of files, whatever the cap.
  int processes = 1;
};

/// What is free, within `Context::memory` and the limits of the process's control group. Ranks and
/// processes that share a machine or a GPU share what is free there; the cap is for each process.
/// Collective.
Room measure_room(const Context& context, World& world, const Team& team);

/// What this process could still take of the machine's memory, within its control group's limit.
std::int64_t free_host_bytes();

enum class Residence {
  device,  ///< Resident: the cells are read once, and stay where the kernels run.
  host,    ///< Streamed from host memory on every pass.
  disk,    ///< Streamed from disk on every pass.
};

struct MemoryPlan {
  Residence residence = Residence::device;
  bool rereads_source = false;    ///< Streams from the source itself, and keeps no copy.
  bool spools_left = false;       ///< The left factor is too large for the host's memory too.
  bool bypasses_cache = false;    ///< The spooled cells would only flush the page cache.
  int slots = 0;                  ///< The streamed shards that a rank has in hand at once.
  std::int64_t shard_rows = 0;    ///< At most.
  std::int64_t shard_values = 0;  ///< At most.
  std::int64_t shards = 0;        ///< Sparse rows of uneven lengths may make a few more.
  std::int64_t normal_bytes = 0;  ///< For a batch of normal matrices; 0 rules out exact steps.
  /// When resident, the largest share of the cells that each rank has room for.
  std::vector<double> largest_shares;

  std::int64_t cell_bytes = 0;  ///< Of all this process's cells: what a streamed pass moves.
  std::int64_t gpu_bytes = 0;   ///< The most that a rank takes of its GPU.
  std::int64_t host_bytes = 0;
  std::int64_t disk_bytes = 0;  ///< In temporary files.
};

/// The fastest way to fit in precision T within `room`. Throws, with the bytes needed and the
/// bytes free, if there is none.
template <class T>
MemoryPlan plan_memory(const RowShape& shape, const AlsSettings& settings, const Room& room);

/// As in "1.5 GiB".
std::string bytes_in_words(std::int64_t bytes);

}  // namespace gapless
