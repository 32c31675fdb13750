#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "core/row_range.hpp"
#include "gapless/context.hpp"

namespace gapless {

/// `context` for the work on `items` among `count`, whose progress is told as that of all.
inline Context part_of(const Context& context, std::string_view stage, RowRange items,
                       std::int64_t count) {
  Context part = context;
  if (!context.progress) return part;
  part.progress = [=, whole = context.progress, reached = 0.0](const Progress& own) mutable {
    reached = std::max(reached, own.fraction);
    whole({stage, (items.begin + reached * items.size()) / std::max<std::int64_t>(1, count)});
  };
  return part;
}

}  // namespace gapless
