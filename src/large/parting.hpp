// Into how many parts a low-rank method deals the series, or else the rows, of a large table.
#pragma once

#include <cstdint>

#include "complete/check_options.hpp"
#include "large/large_job.hpp"
#include "survey/oddities.hpp"

namespace gapless {

struct Parting {
  /// The table is one tile, whose fill is given the options as they are.
  static constexpr std::int64_t left_to_the_tile = 0;

  std::int64_t count = 1;
  std::int64_t sampled = 0;  ///< The known cells that `count` was chosen on, if it was.
};

inline bool may_split(const FillOptions& options) {
  return options.parts.value_or(leaves_part_count_open(options) ? 2 : 1) > 1;
}

/// For the fill of one part, which is not split again.
FillOptions within_a_part(const LargeJob& job);

inline FillOptions options_for_tiles(const LargeJob& job, const Parting& parting) {
  return parting.count == Parting::left_to_the_tile ? job.options : within_a_part(job);
}

/// For one model of the whole table.
FillOptions for_one_model(const LargeJob& job);

/// The count that does best on the hidden cells of as many rows as fit.
Parting parting_on_a_sample(const LargeJob& job);

void warn_of_forgone_parts(int parts, Warnings& warnings);

/// A low-rank fit learns less from a tile than from the part, or the table, that it was cut from.
void warn_of_forced_tiles(const LargeJob& job, const Parting& parting, std::int64_t tiles,
                          Warnings& warnings);

}  // namespace gapless
