#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/chosen_features.hpp"
#include "core/parallel.hpp"
#include "graph_features/simple_graph.hpp"

namespace gapless {

/// One call of `graph_features`: what is asked of which graph, and what has been found.
struct GraphJob {
  const Context& context;
  const GraphFeatureOptions& options;
  const SimpleGraph& graph;
  const ChosenFeatures& wanted;
  Device& device;
  GraphFeatures found;

  [[nodiscard]] int threads() const { return thread_count(context); }

  /// What was not asked for is dropped.
  void keep(Feature scalar) {
    if (wanted.has(scalar.name)) found.scalars.push_back(std::move(scalar));
  }

  void keep(std::vector<FeatureList>& lists, FeatureList list) const {
    if (wanted.has(list.name)) lists.push_back(std::move(list));
  }

  /// Calls `value_at(index)` only if the feature was asked for.
  template <class ValueAt>
  void tabulate(std::vector<FeatureList>& lists, const std::string& name, std::int64_t count,
                ValueAt value_at) const {
    if (!wanted.has(name)) return;
    std::vector<double> values(count);
    for (std::int64_t index = 0; index < count; ++index) {
      values[index] = static_cast<double>(value_at(index));
    }
    lists.push_back({name, std::move(values)});
  }
};

/// A ratio with a zero denominator is 0.
constexpr double quotient(double numerator, double denominator) {
  return denominator == 0 ? 0 : numerator / denominator;
}

}  // namespace gapless
