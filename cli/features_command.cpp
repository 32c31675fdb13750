#include <fmt/core.h>

#include <limits>

#include "command.hpp"
#include "features_outcome.hpp"
#include "running.hpp"

namespace gapless::cli {
namespace {

/// Checked here, so that a wrong one is not blamed on each file of a folder.
template <class Target>
Option add_in_range(Section& section, const std::string& option, Target& target, std::int64_t least,
                    std::int64_t most, const std::string& help) {
  return section.text(option, "N", help, [=, &target](const std::string& value) {
    const auto number = parse_number<std::int64_t>(option, value);
    if (number < least || number > most) {
      reject_value(option, value, fmt::format("{} to {}", least, most));
    }
    target = number;
  });
}

class Features final : public Command {
 public:
  void declare(Parser& parser, Request& request) override {
    declare_reading(parser);
    Section results(parser, "Results");
    results.word("-o,--output", "FILE", request.paths.output,
                 "CSV with a line for each file (default for several: stdout)");
    results.list("--only", "NAME,NAME", options_.only, "These features alone (default: all)");
    results.word("--report", "FILE.html", request.paths.report,
                 "One page with the density picture, histograms and top vertices");
    declare_matrices(parser);
    declare_graphs(parser);
  }

  [[nodiscard]] std::vector<std::string> other_inputs() const override {
    std::vector<std::string> inputs = paths_.inputs;
    inputs.push_back(paths_.pairs);
    return inputs;
  }
  [[nodiscard]] std::vector<std::string> other_outputs() const override {
    return {paths_.vertices, paths_.edges};
  }
  [[nodiscard]] bool defaults_to_stdout(const Request& request) const override {
    return !request.json && detail::names_several(paths_.inputs);
  }

  Outcome run(const Request& request, Outputs& outputs) override {
    require_device(request.context);
    paths_.table = request.paths.output;
    paths_.report = request.paths.report;
    if (paths_.images == "-") reject_value("--images", "-", "a folder");
    if (const MatrixFeatureOptions& matrix = options_.matrix; matrix.min_size > matrix.max_size) {
      reject_value("--max-size", std::to_string(matrix.max_size),
                   fmt::format("at least the {} of --min-size", matrix.min_size));
    }
    if (const double alpha = options_.graph.katz_alpha.value_or(1); alpha <= 0) {
      reject_value("--katz-alpha", fmt::format("{}", alpha), "a number above 0");
    }
    std::optional<StructureFile> held;
    if (is_held(request, paths_.inputs[0])) held = std::move(request.held->structure);
    return features_outcome(
        paths_, describe_files(request.context, options_, paths_, outputs, std::move(held)));
  }

 private:
  static constexpr std::int64_t most_int = std::numeric_limits<int>::max();
  static constexpr std::int64_t longest_side = 1 << 15;

  void declare_reading(Parser& parser) {
    Section section(parser, "Reading");
    StructureOptions& reading = options_.reading;
    section
        .list("inputs", "FILE|FOLDER", paths_.inputs,
              "Matrix Market, edge lists, GML, GraphML or .tns, plain or .gz; - is stdin")
        .required();
    section.choice("--as", reading.as, "What to describe it as (default: what it holds)");
    section.flag("--directed", "Edges lead from their first vertex to their second",
                 [&] { reading.is_directed = true; });
    add_in_range(section, "--order", reading.tns.order, 1, SparseTensor::most_modes,
                 "The columns of indices in a .tns file (default: guessed)");
    add_in_range(section, "--index-base", reading.tns.index_base, 0, 1,
                 "Its first index, 0 or 1 (default: guessed)");
    add_in_range(section, "--header-lines", reading.tns.header_lines, 0, most_int,
                 "Its lines before the entries (default: guessed)");
  }

  void declare_matrices(Parser& parser) {
    Section section(parser, "Matrices");
    MatrixFeatureOptions& matrix = options_.matrix;
    add_in_range(section, "--line-size", matrix.line_size, 1, 4096,
                 "The elements in a line of the cache model (default: 8)");
    add_in_range(section, "--cache-lines", matrix.cache_lines, 1, 1 << 24,
                 "Its lines (default: 512)");
    section.flag("--advise", "Name the best of COO, CSR, ELL, HYB and DIA for y = A x on --device",
                 [&] { options_.advice = options_.advice.value_or(AdviceOptions{}); });
    section.flag("--measure", "Advise, then time each format to see if the advice was right",
                 [&] { options_.advice = AdviceOptions{.measure = true}; });
    section.word("--images", "DIR", paths_.images,
                 "Histograms and image pyramids, as .npy and .png");
    add_in_range(section, "--min-size", matrix.min_size, 1, longest_side,
                 "The side of the smallest image (default: 16)");
    add_in_range(section, "--max-size", matrix.max_size, 1, longest_side,
                 "The side of the largest (default: 4096)");
  }

  void declare_graphs(Parser& parser) {
    Section section(parser, "Graphs");
    GraphFeatureOptions& graph = options_.graph;
    section.word("--vertices", "FILE", paths_.vertices, "CSV with the features of each vertex");
    section.word("--edges", "FILE", paths_.edges,
                 "CSV with the scores of each edge, or of each pair");
    section.word("--pairs", "FILE", paths_.pairs,
                 "The pairs of vertices to score, as an edge list");
    add_in_range(section, "--hops", graph.hops, 1, most_int,
                 "The reach of the k-limited features (default: 2)");
    const Option samples =
        add_in_range(section, "--samples", graph.samples, 2, most_int,
                     "Estimate from the paths of so many vertices (default: only on large graphs)");
    section
        .flag("--exact", "Follow the paths of every vertex, however long it takes",
              [&] { graph.samples = std::numeric_limits<std::int64_t>::max(); })
        .excludes(samples);
    section.number<double>("--katz-alpha", graph.katz_alpha,
                           "The weight of a hop in katz (default: 0.1, or less where it must be)");
  }

  FeaturePaths paths_;
  FeatureOptions options_;
};

}  // namespace

Commands feature_commands() {
  return {{"features", "Describe the structure of sparse matrices, graphs and tensors",
           std::make_shared<Features>()}};
}

}  // namespace gapless::cli
