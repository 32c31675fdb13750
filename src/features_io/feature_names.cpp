#include "features_io/feature_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/require.hpp"
#include "table/text.hpp"

namespace gapless {

std::vector<std::string> feature_names(Structure structure) {
  if (structure == Structure::graph) return graph_feature_names();
  if (structure == Structure::tensor) return tensor_feature_names();
  std::vector<std::string> names = matrix_scalar_names();
  names.insert(names.end(), matrix_pyramid_names().begin(), matrix_pyramid_names().end());
  return names;
}

void check_feature_names(const std::vector<std::string>& only) {
  std::vector<std::string> known;
  for (const Structure structure : {Structure::matrix, Structure::graph, Structure::tensor}) {
    std::ranges::copy(feature_names(structure), std::back_inserter(known));
  }
  for (const std::string& name : only) {
    if (std::ranges::count(known, name) > 0) continue;
    std::erase_if(known, [start = lower_case(name.substr(0, 4))](const std::string& other) {
      return other.find(start) == std::string::npos;
    });
    require_option(false, fmt::format("--only names {}, which is no feature; {}", excerpt(name),
                                      known.empty() ? "docs/features.md lists them"
                                                    : "similar are " + excerpts(known)));
  }
}

std::vector<std::string> names_for(Structure structure, std::vector<std::string> only) {
  const std::vector<std::string> own = feature_names(structure);
  std::erase_if(only, [&](const std::string& name) { return std::ranges::count(own, name) == 0; });
  return only;
}

std::string spelled_sizes(const std::vector<std::int64_t>& sizes, std::string_view between) {
  std::string text;
  for (const std::int64_t size : sizes)
    text.append(text.empty() ? "" : between) += std::to_string(size);
  return text;
}

std::string FileFeatures::vertex_name(std::int64_t vertex) const {
  return vertex_names.empty() ? std::to_string(vertex + 1) : vertex_names[vertex];
}

namespace words {

std::string_view name(Structure structure) {
  return std::array{"matrix", "graph", "tensor"}.at(static_cast<std::size_t>(structure));
}

std::string_view name(Exactness exactness) {
  constexpr std::array names = {"exact", "estimate", "lower_bound", "upper_bound"};
  return names.at(static_cast<std::size_t>(exactness));
}

std::string caveat(Exactness exactness, double error) {
  if (exactness == Exactness::exact) return {};
  std::string text(name(exactness));
  std::ranges::replace(text, '_', ' ');
  return error > 0 ? fmt::format("{} +/- {:.2g}", text, error) : text;
}

}  // namespace words
}  // namespace gapless
