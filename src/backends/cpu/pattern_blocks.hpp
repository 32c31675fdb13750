#pragma once

#include "backends/cpu/pattern_routines.hpp"
#include "backends/reference/runs.hpp"

namespace gapless {

/// Calls `visit(block)` for the blocks of a range of entries, in order.
template <class Visit>
void for_entry_blocks(const CompressedLines<double>& rows, std::int64_t begin, std::int64_t end,
                      Visit visit) {
  EntryBlock block;
  for (; begin < end; begin += EntryBlock::most) {
    block.columns = rows.indices + begin;
    block.count = static_cast<int>(std::min<std::int64_t>(EntryBlock::most, end - begin));
    int runs = 0;
    for_runs(rows, begin, begin + block.count, [&](auto row, auto first, auto count) {
      block.run_rows[runs] = static_cast<std::int32_t>(row);
      block.run_ends[runs++] = static_cast<std::int32_t>(first + count - begin);
    });
    block.runs = runs;
    visit(block);
  }
}

}  // namespace gapless
