#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "gapless/mapping.hpp"

namespace gapless {

/// A target's level is one more than the highest of the targets that feed it, or else 0.
struct Levels {
  std::vector<std::int32_t> of_target;
  /// If there are no levels: the rules of one cycle, each feeding the next, the earliest first.
  std::vector<std::int64_t> cycle;
};

/// The rules must have been checked.
Levels find_levels(const Rules& rules);

/// Such as "a -> b -> a".
std::string spell_cycle(const Rules& rules, const std::vector<std::int64_t>& cycle,
                        const std::function<std::string(std::int32_t)>& name_of_target);

}  // namespace gapless
