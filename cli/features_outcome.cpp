#include "features_outcome.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "advice_outcome.hpp"
#include "gapless/words.hpp"
#include "paths.hpp"

namespace gapless::cli {
namespace {

constexpr std::int64_t top_in_json = 10;

/// Counts are spelled as whole numbers while those are exact.
Json feature_json(double value) {
  const bool is_whole = std::abs(value) <= 0x1p53 && value == std::trunc(value);
  return is_whole ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

template <class Features>
void add_inexact(Json& json, const Features& features, const char* suffix = "") {
  for (const auto& feature : features) {
    if (feature.exactness == Exactness::exact) continue;
    Json& own = json["inexact"][feature.name + suffix];
    own["exactness"] = words::name(feature.exactness);
    if (feature.exactness == Exactness::estimate) own["error"] = feature.error;
  }
}

void add_graph_lists(Json& json, const FileFeatures& file, bool with_pairs) {
  const GraphFeatures& graph = file.graph;
  json["samples"] = graph.samples;
  if (graph.katz_alpha > 0) json["katz_alpha"] = graph.katz_alpha;
  add_inexact(json, graph.vertices);
  add_inexact(json, graph.pair_scores);
  add_inexact(json, graph.by_hops, "_by_hops");
  for (const FeatureList& list : graph.by_hops) json["by_hops"][list.name] = list.values;
  for (const FeatureList& list : graph.vertices) {
    for (const std::int64_t vertex : detail::largest_of(list, top_in_json)) {
      json["top"][list.name].push_back(
          {{"vertex", file.vertex_name(vertex)}, {"value", feature_json(list.values[vertex])}});
    }
  }
  for (std::size_t at = 0; with_pairs && at < graph.pairs.size(); ++at) {
    Json pair = {{"source", file.vertex_name(graph.pairs[at].source)},
                 {"target", file.vertex_name(graph.pairs[at].target)}};
    for (const FeatureList& list : graph.pair_scores)
      pair[list.name] = feature_json(list.values[at]);
    json["pairs"].push_back(pair);
  }
}

Json file_json(const FeaturePaths& paths, const FileFeatures& file) {
  if (!file.error.empty()) return {{"file", file.path}, {"error", file.error}};
  Json json = {{"file", file.path},
               {"format", file.format},
               {"kind", words::name(file.structure)},
               {"features", Json::object()},
               {"inexact", Json::object()},
               {"device", file.device}};
  if (!file.mode_sizes.empty()) json["features"]["mode_sizes"] = file.mode_sizes;
  for (const Feature& feature : file.scalars)
    json["features"][feature.name] = feature_json(feature.value);
  add_inexact(json, file.scalars);
  if (file.structure == Structure::matrix) json["summed_entries"] = file.summed_entries;
  if (file.advice) json["advice"] = advice_json(*file.advice);
  if (file.structure == Structure::graph) {
    add_graph_lists(json, file, !paths.pairs.empty() && paths.edges.empty());
  }
  return json;
}

/// A line for each list, with its largest values. `name_of(place)` says whose they are.
template <class NameOf>
std::string top_lines(const char* heading, const std::vector<FeatureList>& lists,
                      const NameOf& name_of) {
  std::string text;
  for (const FeatureList& list : lists) {
    if (list.values.empty()) continue;
    std::string top;
    for (const std::int64_t place : detail::largest_of(list, 3)) {
      top += fmt::format("{}{} ({})", top.empty() ? "" : ", ", name_of(place),
                         words::figure(list.values[place]));
    }
    const std::string caveat = words::caveat(list.exactness, list.error);
    text +=
        line(text.empty() ? heading : "",
             fmt::format("{:<24}{}{}{}", list.name, top, caveat.empty() ? "" : "; each: ", caveat));
  }
  return text.empty() ? "" : "\n" + text;
}

std::string file_text(const FileFeatures& file) {
  std::string text = line("Read", input_name(file.path) + ", " + file.format) +
                     line("", file.shape + "; described on " + file.device);
  if (file.summed_entries > 0) {
    text += line("", words::counted(file.summed_entries, "repeat") + " of an entry, summed");
  }
  if (file.graph.samples > 0) {
    text += line("Sampled", "paths from " + words::grouped(file.graph.samples) +
                                " vertices; --exact follows them from all");
  }
  const auto vertex = [&](std::int64_t number) { return file.vertex_name(number); };
  const auto pair = [&](std::int64_t at) {
    return vertex(file.graph.pairs[at].source) + " - " + vertex(file.graph.pairs[at].target);
  };
  return text + scalar_lines(file.scalars) + top_lines("Top", file.graph.vertices, vertex) +
         top_lines("Pairs", file.graph.pair_scores, pair) +
         (file.advice ? advice_lines(*file.advice) : "");
}

Outcome several_outcome(const FeaturePaths& paths, const FeatureSummary& summary) {
  Json files = Json::array();
  std::array<std::int64_t, 3> kinds{};
  std::int64_t failed = 0;
  std::int64_t inexact = 0;
  for (const FileFeatures& file : summary.files) {
    files.push_back(file_json(paths, file));
    ++(file.error.empty() ? kinds.at(static_cast<std::size_t>(file.structure)) : failed);
    inexact += file.error.empty() && !files.back()["inexact"].empty();
  }
  std::string text = line(
      "Read", fmt::format("{}: {} {}, {}, {}", words::counted(std::ssize(summary.files), "file"),
                          words::grouped(kinds[0]), kinds[0] == 1 ? "matrix" : "matrices",
                          words::counted(kinds[1], "graph"), words::counted(kinds[2], "tensor")));
  if (inexact > 0) {
    text += line("Inexact", words::counted(inexact, "file") +
                                " with estimates or bounds; see the column inexact");
  }
  if (failed > 0) text += line("Failed", words::counted(failed, "file") + "; see the column error");
  return {text, {{"files", files}, {"failed", failed}}};
}

}  // namespace

Outcome features_outcome(const FeaturePaths& paths, const FeatureSummary& summary) {
  Outcome outcome = detail::names_several(paths.inputs)
                        ? several_outcome(paths, summary)
                        : Outcome{file_text(summary.files[0]), file_json(paths, summary.files[0])};
  if (!paths.images.empty()) {
    outcome.text += line("Images", fmt::format("{} in {}, each as .npy and .png",
                                               words::grouped(summary.images), paths.images));
    outcome.json["images"] = summary.images;
  }
  outcome.warnings = summary.warnings;
  return outcome;
}

}  // namespace gapless::cli
