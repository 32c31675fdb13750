#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gapless/context.hpp"
#include "gapless/table.hpp"

namespace gapless {

struct TimeInspection {
  double step = 0;                 ///< The usual one, in the units of the time axis.
  std::int64_t skipped_steps = 0;  ///< Steps of that size for which the table has no row.
  std::int64_t gaps = 0;           ///< Runs of holes, in series that have a known value.
  std::int64_t longest_gap = 0;    ///< In rows.
  std::int64_t period = 0;         ///< In steps; 0 if the series show none.
};

struct Inspection {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::int64_t known = 0;
  std::int64_t empty_rows = 0;
  std::int64_t empty_columns = 0;
  std::int64_t constant_columns = 0;
  double min = 0;  ///< NaN, like `mean` and `max`, when no cell is known.
  double mean = 0;
  double max = 0;
  bool symmetric = false;  ///< In its values and in its holes.
  std::optional<TimeInspection> time;
  std::vector<std::string> warnings;
};

/// Describes a table without filling it.
Inspection inspect(const Context& context, const Table& table);

/// The fewest singular values that hold 99% of the sum of a table's squared values.
struct OmegaRank {
  int rank = 0;
  bool is_lower_bound = false;  ///< The known cells, or the time allowed, can show no higher one.
};

/// Estimated from the known cells alone, on a sample of a large table. Nothing if none is known.
std::optional<OmegaRank> omega_rank(const Context& context, const Table& table);

}  // namespace gapless
