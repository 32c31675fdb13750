#include "mapping/stages.hpp"

#include <algorithm>
#include <map>

#include "gapless/error.hpp"
#include "mapping/check_rules.hpp"
#include "mapping/levels.hpp"

namespace gapless {
namespace {

bool is_one_stage(const Rules& rules) {
  return std::ranges::adjacent_find(rules.operators, std::not_equal_to()) ==
             rules.operators.end() &&
         std::ranges::none_of(rules.from, [&](std::int32_t from) { return from >= rules.sources; });
}

}  // namespace

std::vector<Stage> split_into_stages(int threads, const Rules& rules) {
  check_rules(threads, rules);
  if (is_one_stage(rules)) return {Stage{.op = operator_of(rules, 0)}};
  check_targets(threads, rules);
  if (rules.sources > std::numeric_limits<std::int32_t>::max()) {
    throw Error(ErrorKind::bad_input, "2^31 sources or more need one operator for all targets");
  }
  const Levels levels = find_levels(rules);
  if (!levels.cycle.empty()) {
    const auto name = [](std::int32_t target) { return std::to_string(target); };
    throw Error(ErrorKind::bad_input, "the targets " + spell_cycle(rules, levels.cycle, name) +
                                          " feed each other in a cycle; remove one of its rules");
  }

  std::map<std::pair<std::int32_t, Operator>, Stage> by_level;
  std::vector<Stage*> stage_of(rules.targets);
  std::vector<std::int32_t> row_of(rules.targets);
  for (std::int32_t target = 0; target < rules.targets; ++target) {
    const Operator op = operator_of(rules, target);
    Stage& stage = by_level[{levels.of_target[target], op}];
    stage.op = op;
    stage_of[target] = &stage;
    row_of[target] = static_cast<std::int32_t>(stage.targets.size());
    stage.targets.push_back(target);
  }
  for (std::int64_t rule = 0; rule < std::ssize(rules.to); ++rule) {
    const std::int32_t target = rules.to[rule];
    if (target == no_target) continue;
    Stage& stage = *stage_of[target];
    stage.to.push_back(row_of[target]);
    stage.from.push_back(rules.from.empty() ? static_cast<std::int32_t>(rule) : rules.from[rule]);
    if (!rules.weights.empty()) stage.weights.push_back(rules.weights[rule]);
  }
  std::vector<Stage> stages;
  stages.reserve(by_level.size());
  for (auto& [key, stage] : by_level) stages.push_back(std::move(stage));
  return stages;
}

}  // namespace gapless
