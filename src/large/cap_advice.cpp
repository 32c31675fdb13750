#include "large/cap_advice.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/arithmetic.hpp"
#include "scale/plan.hpp"

namespace gapless {

void advise_a_cap(const LargeJob& job, const Shortage& shortage,
                  const std::function<bool(const LargeJob&)>& fits) {
  constexpr std::int64_t mebibyte = 1 << 20;
  const std::int64_t given = job.context.memory;
  if (given == 0 || host_budget(job.context) != given) return;
  const std::int64_t free = free_host_bytes();
  const TableSize size = job.size();
  const std::int64_t cell_bytes = size.stored * (size.is_sparse ? 12 : size.value_bytes);
  // Of each further byte, a share goes to the program and to larger samples.
  for (std::int64_t more = std::min(shortage.lacking_bytes, free) / 2 * 3; more < free;
       more += more / 4 + mebibyte) {
    LargeJob roomier = job;
    const std::int64_t cap = round_up(given + more + 1, mebibyte);
    roomier.context.memory = roomier.sizing_bytes = cap;
    roomier.host_bytes += (cap - given) / 8 * 7;
    // A reader holds the cells in memory if they leave it half.
    if (job.origin != Origin::memory && cell_bytes <= cap / 2) roomier.host_bytes -= cell_bytes;
    if (!fits(roomier)) continue;
    throw Error(
        ErrorKind::bad_option,
        fmt::format(
            "{} needs about {} of memory, and only {} is free under --memory; try --memory {}M",
            shortage.work, bytes_in_words(cap), bytes_in_words(given), cap / mebibyte));
  }
}

}  // namespace gapless
