#include "features_io/feature_page.hpp"

#include <algorithm>
#include <filesystem>

#include "features_io/advice_outputs.hpp"
#include "features_io/feature_charts.hpp"
#include "gapless/words.hpp"
#include "report/bins.hpp"
#include "report/page.hpp"

namespace gapless {
namespace {

using namespace report;

Html with_caveat(const std::string& text, Exactness exactness, double error) {
  const std::string caveat = words::caveat(exactness, error);
  return caveat.empty() ? Html(text) : with_note(text, caveat);
}

/// Those of a few features that the file has.
std::vector<Headline> feature_headlines(const FileFeatures& file) {
  std::vector<Headline> list;
  for (const Headline& wanted :
       std::initializer_list<Headline>{{"Nonzeros", "nnz"},
                                       {"Density", "density", "of all cells"},
                                       {"Mean row", "row_avg", "nonzeros"},
                                       {"Symmetry", "pattern_symmetry", "off the diagonal"},
                                       {"Vertices", "vertex_count"},
                                       {"Edges", "edge_count"},
                                       {"Mean degree", "avg_degree"},
                                       {"Diameter", "diameter", "hops"},
                                       {"Fibers", "nonempty_fiber_count", "not empty"},
                                       {"Slices", "nonempty_slice_count", "not empty"}}) {
    const auto found = std::ranges::find(file.scalars, wanted.figure, &Feature::name);
    if (found == file.scalars.end()) continue;
    const bool is_exact = found->exactness == Exactness::exact;
    list.push_back({wanted.name, words::figure(found->value),
                    is_exact ? wanted.note : words::caveat(found->exactness, found->error)});
  }
  return list;
}

/// Ranked by the first of the usual centralities that was found, beside a few others.
Html top_vertices(const FileFeatures& file) {
  constexpr std::size_t most_lists = 6;
  std::vector<const FeatureList*> lists;
  for (const std::string_view name : {"betweenness", "degree_centrality", "closeness_wf",
                                      "pagerank", "eigenvector", "clustering"}) {
    const auto found = std::ranges::find(file.graph.vertices, name, &FeatureList::name);
    if (found != file.graph.vertices.end()) lists.push_back(&*found);
  }
  for (const FeatureList& list : file.graph.vertices) {
    if (lists.size() < most_lists && std::ranges::count(lists, &list) == 0) lists.push_back(&list);
  }
  if (lists.empty()) return {};

  std::vector<std::string> titles = {"Vertex"};
  const std::string lead = "By " + lists[0]->name + ".";
  std::vector<DataRow> rows;
  const std::vector<std::int64_t> vertices = detail::largest_of(*lists[0], 20);
  rows.reserve(vertices.size());
  for (const std::int64_t vertex : vertices)
    rows.push_back({{Naming{file.vertex_names, 1}(vertex)}});
  for (const FeatureList* list : lists) {
    const std::string caveat = words::caveat(list->exactness, list->error);
    titles.push_back(list->name + (caveat.empty() ? "" : " (" + caveat + ")"));
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const double value = list->values[vertices[row]];
      const double share = value > 0 ? value / list->values[vertices[0]] : 0;
      rows[row].cells.push_back(list == lists[0] ? with_bar(words::figure(value), share)
                                                 : Html(words::figure(value)));
    }
  }
  return section("Top vertices", lead, element(R"(div class="wide")", data_table(titles, rows)));
}

Html scalar_list(const FileFeatures& file) {
  Html list;
  for (const Feature& feature : file.scalars) {
    const Html value = with_caveat(words::figure(feature.value), feature.exactness, feature.error);
    list += element("div", element("dt", feature.name) + element("dd", value));
  }
  if (file.scalars.empty()) return {};
  return section("Features", "Each is exact unless it says otherwise.",
                 element(R"(dl class="scalars")", list));
}

}  // namespace

void write_feature_page(const Context& context, const StructureFile& file,
                        const FeatureSummary& summary, const std::string& path, Outputs& outputs) {
  const FileFeatures& features = summary.files.front();
  Html body = headlines(feature_headlines(features)) + warning_list(summary.warnings);
  if (features.advice) body += advice_section(*features.advice);
  if (const auto* matrix = std::get_if<SparseMatrix>(&file.content)) {
    body += feature_charts(context, *matrix);
  } else if (const auto* graph = std::get_if<EdgeList>(&file.content)) {
    body += feature_charts(context, *graph, features.graph) + top_vertices(features);
  } else {
    body += feature_charts(std::get<SparseTensor>(file.content));
  }
  const std::string title =
      features.path == "-" ? "Standard input" : std::filesystem::path(features.path).filename();
  write_page({title, features.shape, body + scalar_list(features)}, path, outputs);
}

void write_files_page(const FeatureSummary& summary, const std::string& path, Outputs& outputs) {
  constexpr std::size_t most_listed = 2000;
  std::vector<DataRow> rows;
  std::int64_t failed = 0;
  for (const FileFeatures& file : summary.files) {
    failed += !file.error.empty();
    if (rows.size() == most_listed) continue;
    DataRow row{{with_note(file.path, file.error.empty() ? file.shape : file.error)},
                !file.error.empty()};
    for (const Headline& headline : feature_headlines(file)) {
      row.cells.push_back(with_note(
          headline.figure, headline.name + (headline.note.empty() ? "" : ", " + headline.note)));
    }
    row.cells.resize(5);
    rows.push_back(std::move(row));
  }
  const std::int64_t count = std::ssize(summary.files);
  const std::string lead = count > std::ssize(rows)
                               ? "The first " + words::grouped(most_listed) + "."
                               : "A file alone gets a page with pictures.";
  const Html figures = headlines({{"Described", words::grouped(count - failed), "files"},
                                  {"Failed", words::grouped(failed), "files"}});
  write_page(
      {"Features", words::counted(count, "file"),
       figures + warning_list(summary.warnings) +
           section("Files", lead,
                   element(R"(div class="wide")", data_table({"File", "", "", "", ""}, rows)))},
      path, outputs);
}

}  // namespace gapless
