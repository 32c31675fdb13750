#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/low_rank_types.hpp"

namespace gapless {

/// Calls `visit(line, first entry, count)` for each line's share of a range of entries. The range
/// is counted from the first entry of all.
template <class T, class Visit>
void for_runs(const CompressedLines<T>& lines, std::int64_t begin, std::int64_t end, Visit visit) {
  begin += lines.first_entry;
  end += lines.first_entry;
  const std::int64_t* starts = lines.starts;
  std::int64_t line = std::upper_bound(starts, starts + lines.count, begin) - starts - 1;
  for (; begin < end; ++line) {
    const std::int64_t stop = std::min(end, starts[line + 1]);
    if (stop > begin) visit(line, begin, stop - begin);
    begin = stop;
  }
}

}  // namespace gapless
