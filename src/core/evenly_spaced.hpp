#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace gapless {

/// At most `most` of the numbers below `count`, with the first and the last among them.
inline std::vector<std::int64_t> evenly_spaced(std::int64_t count, std::int64_t most) {
  std::vector<std::int64_t> picks(std::min(count, most));
  for (std::int64_t at = 1; at < std::ssize(picks); ++at) {
    picks[at] = at * (count - 1) / (std::ssize(picks) - 1);
  }
  return picks;
}

}  // namespace gapless
