#include "features_io/feature_tables.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "features_io/advice_outputs.hpp"
#include "features_io/feature_names.hpp"
#include "io/batches.hpp"
#include "io/csv_fields.hpp"
#include "table/numbers.hpp"

namespace gapless {
namespace {

const Feature* scalar_named(const FileFeatures& file, const std::string& name) {
  const auto found = std::ranges::find(file.scalars, name, &Feature::name);
  return found == file.scalars.end() ? nullptr : &*found;
}

/// In an order that does not depend on that of the files.
std::vector<std::string> scalar_columns(const std::vector<FileFeatures>& files) {
  std::vector<std::string> columns;
  for (const Structure structure : {Structure::matrix, Structure::graph, Structure::tensor}) {
    for (const std::string& name : feature_names(structure)) {
      const auto has_it = [&](const FileFeatures& file) {
        return file.structure == structure && scalar_named(file, name);
      };
      if (std::ranges::count(columns, name) == 0 && std::ranges::any_of(files, has_it)) {
        columns.push_back(name);
      }
    }
  }
  return columns;
}

void append_feature(std::string& line, double value) {
  line += ',';
  if (!std::isnan(value)) append_exact(line, value);
}

std::string caveats_of(const FileFeatures& file) {
  std::string text;
  for (const Feature& feature : file.scalars) {
    if (feature.exactness == Exactness::exact) continue;
    text.append(text.empty() ? "" : "; ").append(feature.name).append(": ");
    text += words::caveat(feature.exactness, feature.error);
  }
  return text;
}

/// `append_names(line, number)` spells what `header` begins with.
void write_feature_lists(const Context& context, std::string header,
                         const std::vector<FeatureList>& lists, std::int64_t lines,
                         const std::function<void(std::string&, std::int64_t)>& append_names,
                         Output& output) {
  std::string caveats;
  for (const FeatureList& list : lists) header += "," + list.name;
  for (const FeatureList& list : lists) {
    if (list.exactness == Exactness::exact) continue;
    header += "," + list.name + "_exactness";
    caveats += "," + words::caveat(list.exactness, list.error);
  }
  output.write(header + "\n");
  write_pieces(context, output, lines, rows_per_piece(std::ssize(lists) + 2),
               [&](std::int64_t begin, std::int64_t end, std::string& text) {
                 for (std::int64_t line = begin; line < end; ++line) {
                   append_names(text, line);
                   for (const FeatureList& list : lists) append_feature(text, list.values[line]);
                   text.append(caveats) += '\n';
                 }
               });
}

}  // namespace

void write_feature_table(const std::vector<FileFeatures>& files,
                         const std::optional<AdviceOptions>& advice, Output& output) {
  const std::vector<std::string> columns = scalar_columns(files);
  const bool has_modes =
      std::ranges::any_of(files, [](const FileFeatures& file) { return !file.mode_sizes.empty(); });
  std::string text(feature_table_start);
  for (const std::string& name : columns) text += name + ",";
  text.append(has_modes ? "mode_sizes," : "")
      .append(advice ? advice_header(*advice) : "")
      .append("inexact,error\n");
  for (const FileFeatures& file : files) {
    append_id(text, file.path);
    text.append(",").append(file.error.empty() ? words::name(file.structure) : "");
    for (const std::string& name : columns) {
      const Feature* feature = scalar_named(file, name);
      append_feature(text, feature ? feature->value : std::nan(""));
    }
    if (has_modes) text += "," + spelled_sizes(file.mode_sizes, "x");
    text += "," + (advice ? advice_fields(*advice, file.advice) : "") + caveats_of(file) + ",";
    if (!file.error.empty()) append_id(text, file.error);
    text += '\n';
  }
  output.write(text);
}

void write_vertex_table(const Context& context, const FileFeatures& file, std::int64_t vertices,
                        Output& output) {
  const auto append_vertex = [&](std::string& line, std::int64_t vertex) {
    append_id(line, file.vertex_name(vertex));
  };
  write_feature_lists(context, "vertex", file.graph.vertices, vertices, append_vertex, output);
}

void write_pair_table(const Context& context, const FileFeatures& file, Output& output) {
  const std::vector<VertexPair>& pairs = file.graph.pairs;
  const auto append_pair = [&](std::string& line, std::int64_t at) {
    append_id(line, file.vertex_name(pairs[at].source));
    append_id(line += ',', file.vertex_name(pairs[at].target));
  };
  write_feature_lists(context, "source,target", file.graph.pair_scores, std::ssize(pairs),
                      append_pair, output);
}

}  // namespace gapless
