#pragma once

#include <optional>

#include "complete/limits.hpp"
#include "gapless/context.hpp"
#include "gapless/table.hpp"
#include "survey/profile.hpp"

namespace gapless {

/// A table to fill, with what every method needs to know about it.
struct Job {
  /// The limits and the level are left for the caller to set.
  Job(const Context& given_context, const Table& given_table);
  Job(const Context& given_context, const Table& given_table, Profile given_profile);

  Context context;
  const Table& table;
  Profile profile;
  Limits limits;
  std::optional<double> level;  ///< Of the intervals, if any are wanted.
};

void require_known_value(const Profile& profile);

}  // namespace gapless
