#include "features_io/describe_structure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/require.hpp"
#include "features_io/conversions.hpp"
#include "features_io/edge_files.hpp"
#include "features_io/feature_names.hpp"
#include "features_io/naming_file.hpp"
#include "gapless/words.hpp"
#include "table/text.hpp"

namespace gapless {
namespace {

class Describer {
 public:
  Describer(const Context& context, const FeatureOptions& options, const FeaturePaths& paths,
            const std::string& path, StructureFile& file)
      : context_(context),
        options_(options),
        paths_(paths),
        name_(path == "-" ? "standard input" : path),
        is_alone_(!detail::names_several(paths.inputs)),
        result_{.features = {.path = path,
                             .format = file.format,
                             .structure = static_cast<Structure>(file.content.index()),
                             .vertex_names = std::move(file.vertex_names),
                             .summed_entries = file.summed_entries},
                .warnings = file.warnings},
        features_(result_.features),
        only_(names_for(features_.structure, options.only)) {
    if (is_alone_) check_wishes();
  }

  Described run(const StructureFile& file) && {
    std::visit([this](const auto& content) { describe(content); }, file.content);
    return std::move(result_);
  }

 private:
  /// One of several files just goes without what it does not have.
  void check_wishes() const {
    const auto require_kind = [&](bool holds, const std::string& wish) {
      require_option(
          holds, fmt::format("{}: is read as a {}, which {}; leave that out, or see --as", name_,
                             words::name(features_.structure), wish));
    };
    for (const std::string& name : options_.only) {
      require_kind(std::ranges::count(only_, name) > 0, "has no feature " + excerpt(name));
    }
    require_kind(features_.structure == Structure::graph ||
                     (paths_.vertices + paths_.edges + paths_.pairs).empty(),
                 "has nothing for --vertices, --edges and --pairs");
    const TnsOptions& tns = options_.reading.tns;
    require_option(
        features_.format == ".tns" || !(tns.order || tns.index_base || tns.header_lines),
        fmt::format("{}: is no .tns file, which --order, --index-base and --header-lines are for; "
                    "leave them out, or see --as",
                    name_));
    require_kind(features_.structure != Structure::tensor || paths_.images.empty(),
                 "has no --images");
    require_option(
        features_.structure == Structure::matrix || !options_.advice,
        fmt::format(
            "{}: is read as a {}, and advice is for matrices; leave it out, or try --as matrix",
            name_, words::name(features_.structure)));
  }

  [[nodiscard]] bool wants_features() const { return options_.only.empty() || !only_.empty(); }

  void take(std::vector<Feature> scalars, std::string device,
            const std::vector<std::string>& warnings) {
    features_.scalars = std::move(scalars);
    features_.device = std::move(device);
    for (const std::string& warning : warnings) result_.warnings.push_back(name_ + ": " + warning);
  }

  void describe(const SparseMatrix& matrix) {
    features_.shape = fmt::format("matrix of {} x {}", words::counted(matrix.rows, "row"),
                                  words::counted(matrix.columns, "column"));
    if (const auto& wanted = options_.advice) {
      naming_file(name_, [&] { features_.advice = advise_format(context_, *wanted, matrix); });
    }
    if (!wants_features()) return;
    MatrixFeatureOptions settings = options_.matrix;
    settings.only = only_;
    settings.with_pyramids = !paths_.images.empty();
    MatrixFeatures found;
    naming_file(name_, [&] { found = matrix_features(context_, settings, matrix); });
    take(std::move(found.scalars), std::move(found.device), {});
    result_.pyramids = std::move(found.pyramids);
  }

  void describe(const EdgeList& graph) {
    features_.shape =
        fmt::format("{} graph of {} {}", graph.is_directed ? "directed" : "undirected",
                    words::grouped(graph.vertices), graph.vertices == 1 ? "vertex" : "vertices");
    if (!wants_features()) return;
    GraphFeatureOptions settings = options_.graph;
    settings.only = only_;
    settings.with_vertices = is_alone_;
    settings.with_pairs =
        is_alone_ && !(paths_.edges.empty() && paths_.pairs.empty() && only_.empty());
    if (!paths_.pairs.empty()) {
      settings.pairs =
          read_vertex_pairs(context_, paths_.pairs, graph.vertices, features_.vertex_names);
    }
    GraphFeatures& found = features_.graph;
    naming_file(name_, [&] { found = graph_features(context_, settings, graph); });
    take(found.scalars, found.device, found.warnings);
    if (!is_alone_) features_.vertex_names = std::vector<std::string>();
    if (paths_.images.empty()) return;
    MatrixFeatureOptions images = options_.matrix;
    images.only = matrix_pyramid_names();
    result_.pyramids =
        matrix_features(context_, images, adjacency_of(context_, graph).matrix).pyramids;
  }

  void describe(const SparseTensor& tensor) {
    features_.shape = "tensor of " + spelled_sizes(tensor.sizes, " x ");
    if (!wants_features()) return;
    TensorFeatures found;
    naming_file(name_, [&] { found = tensor_features(context_, {only_}, tensor); });
    take(std::move(found.scalars), std::move(found.device), found.warnings);
    features_.mode_sizes = std::move(found.mode_sizes);
  }

  const Context& context_;
  const FeatureOptions& options_;
  const FeaturePaths& paths_;
  std::string name_;
  bool is_alone_;
  Described result_;
  FileFeatures& features_;
  std::vector<std::string> only_;
};

}  // namespace

Described describe_structure(const Context& context, const FeatureOptions& options,
                             const FeaturePaths& paths, const std::string& path,
                             StructureFile& file) {
  return Describer(context, options, paths, path, file).run(file);
}

}  // namespace gapless
