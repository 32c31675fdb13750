#pragma once

#include <cstdint>
#include <optional>

#include "gapless/mapping.hpp"

namespace gapless {

Operator operator_of(const Rules& rules, std::int32_t target);
/// The first rule that gives a mean a negative weight, which could cancel the others.
std::optional<std::int64_t> find_negative_share(const Rules& rules);

/// Refuses rules whose sizes, sources or weights are wrong.
void check_rules(int threads, const Rules& rules);
/// Refuses a target that is out of range. This is apart because a single walk finds that anyway.
void check_targets(int threads, const Rules& rules);

bool is_integer_weight(double weight);
void check_integer_weights(int threads, const Rules& rules);

}  // namespace gapless
