#pragma once

#include "gapless/fill.hpp"

namespace gapless {

/// Throws if an option is out of range, or makes no sense for this table.
void check_options(const FillOptions& options, const Table& table);

/// Whether an option is given that only the low-rank methods take.
inline bool names_low_rank_setting(const FillOptions& options) {
  return options.rank || options.ridge || options.parts > 1 || options.partition;
}

inline bool leaves_part_count_open(const FillOptions& options) {
  return !options.parts && (options.partition || options.method == Method::lsh_sgd);
}

void check_level(const std::optional<double>& level);

}  // namespace gapless
