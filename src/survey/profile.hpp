#pragma once

#include <cstdint>
#include <vector>

#include "core/moments.hpp"
#include "gapless/context.hpp"
#include "gapless/table.hpp"

namespace gapless {

/// What one pass over a table tells.
struct Profile {
  std::vector<std::int32_t> row_counts;
  std::vector<Moments> columns;
  Moments all;
  std::int64_t used_rows = 0;  ///< Those with a known value.
  std::int64_t used_columns = 0;
};

/// Whether sums of the squares of such values stay finite.
bool is_computable(const Moments& values);

/// Throws if the parts of the table do not fit together, or a value is too large to compute with.
Profile profile_of(const Context& context, const Table& table);
/// For a table whose columns have these labels elsewhere.
Profile profile_of(const Context& context, const Table& table,
                   const std::vector<std::string>& column_labels);

/// Sets the totals of a profile from its rows and columns.
void sum_up(Profile& profile);

}  // namespace gapless
