// The group model, for a row that is cut into spans. Each span is walked as if its first entry were
// a load; `mend_seam` then corrects that, which seldom takes more than a few entries.
#pragma once

#include <cstdint>

namespace gapless {

/// One line of elements, within one row. Columns rise, so only its end matters.
struct GroupLine {
  std::uint32_t end = 0;

  /// Whether `column` is a load.
  constexpr bool reach(std::uint32_t column, int line_size) {
    const bool is_load = column >= end;
    end = is_load ? column + line_size : end;
    return is_load;
  }
};

struct SeamMend {
  std::int32_t more_loads = 0;
  GroupLine line;  ///< As the span leaves it.
};

/// `columns` are those of the span's first row, and `fills_span` says that there is no other.
/// `line` comes from the span before, and `walked` is what the first walk of this span left.
constexpr SeamMend mend_seam(const std::int32_t* columns, std::int64_t count, bool fills_span,
                             int line_size, GroupLine line, GroupLine walked) {
  GroupLine guessed;
  std::int32_t more_loads = 0;
  for (std::int64_t entry = 0; entry < count; ++entry) {
    more_loads += line.reach(columns[entry], line_size);
    more_loads -= guessed.reach(columns[entry], line_size);
    if (line.end == guessed.end) break;
  }
  return {more_loads, fills_span && line.end != guessed.end ? line : walked};
}

}  // namespace gapless
