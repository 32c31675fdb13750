#pragma once

#include <cstdint>
#include <vector>

#include "gapless/mapping.hpp"

namespace gapless {

/// The targets of one level that have one operator, as rows, and the rules that lead to those.
/// With nothing in `targets`, it stands for the whole of the rules, which are then not copied.
struct Stage {
  Operator op = Operator::sum;
  std::vector<std::int32_t> targets;
  std::vector<std::int32_t> to;
  std::vector<std::int32_t> from;
  std::vector<double> weights;

  [[nodiscard]] Rules rules(const Rules& whole) const {
    if (targets.empty()) return whole;
    return {whole.sources, static_cast<std::int32_t>(targets.size()), to, from, weights, {}};
  }
};

/// In the order in which they must be taken. Refuses wrong rules and cycles; but if there is just
/// one stage, its targets are left unchecked.
std::vector<Stage> split_into_stages(int threads, const Rules& rules);

}  // namespace gapless
