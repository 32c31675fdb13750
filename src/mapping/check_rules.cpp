#include "mapping/check_rules.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "core/parallel.hpp"
#include "core/require.hpp"
#include "gapless/error.hpp"

namespace gapless {
namespace {

using std::to_string;

/// Refuses the first rule whose entry is not `is_good`.
template <class T, class IsGood>
void require_each(int threads, std::span<const T> entries, const char* what, IsGood is_good,
                  const std::string& need) {
  parallel_ranges(threads, std::ssize(entries), 1 << 18, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t rule = begin; rule < end; ++rule) {
      if (is_good(entries[rule])) continue;
      require_input(false, "rule " + to_string(rule) + " has the " + what + " " +
                               to_string(entries[rule]) + ", but " + need);
    }
  });
}

}  // namespace

Operator operator_of(const Rules& rules, std::int32_t target) {
  if (rules.operators.empty()) return Operator::sum;
  return rules.operators[rules.operators.size() == 1 ? 0 : target];
}

std::optional<std::int64_t> find_negative_share(const Rules& rules) {
  if (std::ranges::count(rules.operators, Operator::mean) == 0) return std::nullopt;
  for (std::int64_t rule = 0; rule < std::ssize(rules.weights); ++rule) {
    const std::int32_t target = rules.to[rule];
    if (rules.weights[rule] >= 0 || target < 0 || target >= rules.targets) continue;
    if (operator_of(rules, target) == Operator::mean) return rule;
  }
  return std::nullopt;
}

void check_rules(int threads, const Rules& rules) {
  const std::int64_t count = std::ssize(rules.to);
  const auto require_size = [](std::int64_t size, const char* what, std::int64_t wanted,
                               const char* whose) {
    require_input(size == wanted, "there are " + to_string(size) + " " + what + " for " +
                                      to_string(wanted) + " " + whose + "; give one for each");
  };
  require_input(rules.sources >= 0 && rules.targets >= 0,
                "the numbers of sources and of targets cannot be negative");
  if (!rules.from.empty()) {
    require_size(std::ssize(rules.from), "sources named", count, "rules");
  } else if (count > 0) {
    require_size(count, "rules", rules.sources, "sources");
  }
  if (!rules.weights.empty()) require_size(std::ssize(rules.weights), "weights", count, "rules");
  if (rules.operators.size() > 1) {
    require_size(std::ssize(rules.operators), "operators", rules.targets, "targets");
  }
  require_input(
      std::ranges::all_of(rules.operators, [](Operator op) { return op <= Operator::count; }),
      "an operator is none of sum, min, max, mean and count");

  const std::int64_t places = rules.sources + rules.targets;
  require_each(
      threads, rules.from, "source", [=](std::int32_t from) { return from >= 0 && from < places; },
      "there are " + to_string(rules.sources) + " sources, and after them " +
          to_string(rules.targets) + " targets");
  require_each(
      threads, rules.weights, "weight", [](double weight) { return std::isfinite(weight); },
      "weights must be finite");
  if (const auto rule = find_negative_share(rules)) {
    require_input(false,
                  "rule " + to_string(*rule) + " has a negative weight, which a mean cannot take");
  }
}

void check_targets(int threads, const Rules& rules) {
  require_each(
      threads, rules.to, "target",
      [targets = rules.targets](std::int32_t to) { return to >= no_target && to < targets; },
      "there are " + to_string(rules.targets) + " targets, counted from 0; -1 is none");
}

bool is_integer_weight(double weight) {
  return weight == std::trunc(weight) &&
         std::abs(weight) <= std::numeric_limits<std::int32_t>::max();
}

void check_integer_weights(int threads, const Rules& rules) {
  require_each(threads, rules.weights, "weight", is_integer_weight,
               "int64 values need whole weights of at most 32 bits; use float64 values");
}

}  // namespace gapless
