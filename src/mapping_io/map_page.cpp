#include "mapping_io/map_page.hpp"

#include <algorithm>
#include <cmath>

#include "gapless/words.hpp"
#include "report/page.hpp"

namespace gapless {
namespace {

using namespace report;

Html largest_targets(const NamedRules& rules, std::span<const double> results) {
  constexpr std::int64_t most_listed = 40;
  std::vector<std::int64_t> rule_counts(results.size());
  for (const std::int32_t target : rules.to) {
    if (target != no_target) ++rule_counts[target];
  }
  std::vector<std::size_t> order;
  for (std::size_t target = 0; target < results.size(); ++target) {
    if (!std::isnan(results[target])) order.push_back(target);
  }
  const auto listed = order.begin() + std::min(most_listed, std::ssize(order));
  std::ranges::partial_sort(order, listed, {}, [&](std::size_t target) {
    return std::pair(-std::abs(results[target]), target);
  });
  std::vector<DataRow> rows;
  for (const std::size_t target : std::span(order.begin(), listed)) {
    const double value = results[target];
    rows.push_back(
        {{rules.targets.labels()[target], words::name(rules.operators[target]),
          words::grouped(rule_counts[target]),
          with_bar(words::figure(value), value == 0 ? 0 : std::abs(value / results[order[0]]))}});
  }
  return data_table({"Target", "Operator", "Rules", "Value"}, rows);
}

}  // namespace

void write_map_page(const MapPaths& files, const MapSummary& summary, const NamedRules& rules,
                    const std::vector<std::string>& columns, std::span<const double> results,
                    Outputs& outputs) {
  const Html figures = headlines(
      {{"Sources", words::grouped(summary.sources),
        words::grouped(summary.unused_sources) + " in no rule"},
       {"Rules", words::grouped(summary.rules), "in " + words::counted(summary.levels, "level")},
       {"Targets", words::grouped(summary.targets),
        words::counted(summary.empty_results, "empty result")}});
  const std::string lead =
      columns.size() == 1 ? "By the size of their values."
                          : "By the size of their values in the first column, " + columns[0] + ".";
  write_page({files.rules, "applied to " + words::counted(summary.vectors, "column") + " of values",
              figures + warning_list(summary.warnings) +
                  section("The largest targets", lead, largest_targets(rules, results))},
             files.report, outputs);
}

}  // namespace gapless
