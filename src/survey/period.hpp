#pragma once

#include <cstdint>

#include "gapless/context.hpp"
#include "gapless/table.hpp"
#include "survey/profile.hpp"
#include "survey/step_grid.hpp"

namespace gapless {

/// The number of steps after which the series repeat, or 0. With a clock it is the day, if the
/// data shows one at all and no other cycle is far stronger.
std::int64_t find_period(const Context& context, const Table& table, const Profile& profile,
                         const Ticks& ticks);

}  // namespace gapless
