#include <algorithm>
#include <new>
#include <numeric>
#include <optional>
#include <utility>

#include "core/part_of.hpp"
#include "core/progress.hpp"
#include "core/require.hpp"
#include "features_io/describe_structure.hpp"
#include "features_io/feature_images.hpp"
#include "features_io/feature_names.hpp"
#include "features_io/feature_page.hpp"
#include "features_io/feature_tables.hpp"
#include "features_io/input_list.hpp"
#include "features_io/read_structure.hpp"

namespace gapless {
namespace {

/// A failure becomes the file's `error`.
Described describe_among_others(const Context& context, const FeatureOptions& options,
                                const FeaturePaths& paths, const std::string& path) {
  std::string cause;
  try {
    StructureFile file = read_structure(context, path, options.reading);
    return describe_structure(context, options, paths, path, file);
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::interrupted) throw;
    cause = error.what();
  } catch (const std::bad_alloc&) {
    cause = "out of memory";
  }
  if (!cause.starts_with(path == "-" ? "standard input" : path)) cause = path + ": " + cause;
  return {.features = {.path = path, .error = cause}, .warnings = {cause}};
}

void write_graph_tables(const Context& context, const FeaturePaths& paths, const EdgeList& graph,
                        const FileFeatures& features, Outputs& outputs) {
  require_option(paths.vertices.empty() || !features.graph.vertices.empty(),
                 "--only names no feature of vertices, so --vertices would hold nothing");
  require_option((paths.edges + paths.pairs).empty() || !features.graph.pair_scores.empty(),
                 "--only names no score of pairs, so --edges and --pairs would give nothing");
  if (!paths.vertices.empty()) {
    write_vertex_table(context, features, graph.vertices, open_output(outputs, paths.vertices));
  }
  if (!paths.edges.empty()) write_pair_table(context, features, open_output(outputs, paths.edges));
}

}  // namespace

FeatureSummary describe_files(const Context& context, const FeatureOptions& options,
                              const FeaturePaths& paths, Outputs& outputs,
                              std::optional<StructureFile> held) {
  const bool has_several = detail::names_several(paths.inputs);
  require_option(!held || !has_several, "what is held in memory takes one name, and no folder");
  check_feature_names(options.only);
  for (const std::string& name : options.only) {
    require_option(!paths.images.empty() || std::ranges::count(matrix_pyramid_names(), name) == 0,
                   name + " is a set of images; give --images a folder for them");
  }
  require_option(!has_several || (paths.vertices + paths.edges + paths.pairs).empty(),
                 "--vertices, --edges and --pairs are for one graph; name one file");
  FeatureSummary summary;
  const std::vector<std::string> inputs = list_feature_inputs(context, paths, summary.warnings);
  std::optional<ImageFolder> images;
  if (!paths.images.empty()) images.emplace(paths.images, has_several);
  const auto warn = [&](const std::vector<std::string>& warnings) {
    summary.warnings.insert(summary.warnings.end(), warnings.begin(), warnings.end());
  };
  const auto take = [&](const Context& own, Described described) {
    if (images) summary.images += images->add(own, described.features.path, described.pyramids);
    warn(described.warnings);
    summary.files.push_back(std::move(described.features));
  };

  if (has_several) {
    for (std::int64_t at = 0; at < std::ssize(inputs); ++at) {
      const Context part = part_of(context, "files", {at, at + 1}, std::ssize(inputs));
      report_progress(part, "files", 0);
      take(part, describe_among_others(part, options, paths, inputs[at]));
    }
    if (!paths.report.empty()) write_files_page(summary, paths.report, outputs);
  } else {
    if (held) convert_structure(context, inputs[0], options.reading, *held);
    StructureFile file =
        held ? std::move(*held) : read_structure(context, inputs[0], options.reading);
    take(context, describe_structure(context, options, paths, inputs[0], file));
    if (const auto* graph = std::get_if<EdgeList>(&file.content)) {
      write_graph_tables(context, paths, *graph, summary.files[0], outputs);
    }
    if (!paths.report.empty()) write_feature_page(context, file, summary, paths.report, outputs);
  }
  if (!paths.table.empty())
    write_feature_table(summary.files, options.advice, open_output(outputs, paths.table));
  check_stop(context);
  if (images) warn(images->publish());
  return summary;
}

std::vector<std::int64_t> detail::largest_of(const FeatureList& list, std::int64_t count) {
  std::vector<std::int64_t> places(std::min(count, std::ssize(list.values)));
  const auto rank = [&](std::int64_t place) { return std::pair(-list.values[place], place); };
  std::vector<std::int64_t> all(list.values.size());
  std::iota(all.begin(), all.end(), 0);
  std::ranges::partial_sort_copy(all, places, {}, rank, rank);
  return places;
}

}  // namespace gapless
