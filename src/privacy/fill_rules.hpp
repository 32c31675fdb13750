// What the owner knows of a table's fills, and its masked form no longer shows.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "gapless/matrix.hpp"
#include "survey/profile.hpp"

namespace gapless::privacy {

struct FillRules {
  bool has_negatives = true;
  /// The columns that hold one value throughout: a constant, or NaN where nothing is known.
  std::map<std::int64_t, double> fixed_columns;
  /// No completion can know the mask in these.
  std::vector<std::int64_t> empty_rows;
};

FillRules fill_rules_of(const Profile& profile);

/// Throws if a value is infinite.
void apply_rules(const Context& context, const FillRules& rules, Matrix& values);

}  // namespace gapless::privacy
