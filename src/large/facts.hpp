// What passes over a table's bands tell of the whole.
#pragma once

#include <cstdint>
#include <vector>

#include "complete/job.hpp"
#include "complete/scaling.hpp"
#include "large/large_job.hpp"
#include "survey/oddities.hpp"
#include "survey/plausible_ranges.hpp"

namespace gapless {

/// A row whose values are of about the size 2 to the power of `exponent`, as doubles store it.
struct SizedRow {
  std::int64_t exponent = 0;
  std::int64_t known = 0;
  std::int64_t row = 0;
};

/// The fullest row of each size, by rising size. `sizes` are as `row_sizes` gives them.
std::vector<SizedRow> sized_rows(const std::vector<double>& sizes, const Profile& profile,
                                 std::int64_t first_row);

struct Facts {
  Profile profile;  ///< Without the cells that are set aside.
  /// The wild cells and those of corrupt steps, in the order of `precedes`.
  std::vector<Cell> set_aside;
  std::vector<std::int64_t> corrupt_rows;
  /// Of a table without time, since a sample may miss the few rows in another unit.
  std::vector<SizedRow> sized_rows;
  /// Of the cells, and the options that change fills. Only taken if there is a checkpoint.
  std::uint64_t fingerprint = 0;

  [[nodiscard]] std::int64_t known() const { return profile.all.count() + std::ssize(set_aside); }
};

/// The memory that the facts take, with what is made of them for each row and column.
std::int64_t facts_bytes(const LargeJob& job);

/// Collective: each process reads its own rows. Empty `ranges` set nothing aside.
Facts facts_of(const LargeJob& job, const PlausibleRanges& ranges);

void warn_of_set_aside(const LargeJob& job, const Facts& facts, Warnings& warnings);

/// Reads on only until all columns are linked.
ColumnLinks links_of(const LargeJob& job, const Profile& profile);

/// Those of `cells`, in the order of `precedes`, that lie in `rows`, with these counted from 0.
std::vector<Cell> cells_in(std::span<const Cell> cells, RowRange rows);

}  // namespace gapless
