#include "features_io/read_structure.hpp"

#include <fmt/core.h>

#include <utility>

#include "features_io/conversions.hpp"
#include "features_io/edge_files.hpp"
#include "features_io/market_matrix.hpp"
#include "features_io/naming_file.hpp"
#include "features_io/plain_text.hpp"
#include "features_io/tns.hpp"
#include "gapless/words.hpp"
#include "io/ending.hpp"

namespace gapless {
namespace {

void take_matrix(StructureFile& file, CompressedRows rows) {
  file.content = std::move(rows.matrix);
  file.summed_entries = rows.repeats;
}

/// The contents decide the format. The ending does where they cannot, or are damaged.
StructureFile read_as_stored(const Context& context, const Input& input,
                             const StructureOptions& options) {
  const std::string ending = ending_of(input.name());
  StructureFile file;
  const Input text = plain_text(context, input);
  if (trim(text.bytes()).empty()) input.reject("is empty");
  if (has_market_banner(text.bytes()) || ending == ".mtx" || ending == ".mm") {
    file.format = "Matrix Market";
    take_matrix(file, read_market_matrix(context, MarketFile(text)));
  } else if (looks_like_graphml(text.bytes()) || ending == ".graphml") {
    // XML names its own encoding.
    file = structure_of(read_graphml(context, input), "GraphML", options.is_directed);
  } else if (looks_like_gml(text.bytes()) || ending == ".gml") {
    file = structure_of(read_gml(context, text), "GML", options.is_directed);
  } else if (ending == ".tns" || options.as == Structure::tensor) {
    file.format = ".tns";
    file.content = read_tns(context, text, options.tns, file.warnings);
  } else {
    file = read_edge_list(context, text, options);
  }
  return file;
}

void convert_through_matrix(const Context& context, const std::string& name, StructureFile& file,
                            Structure wanted, bool is_directed) {
  if (const auto* graph = std::get_if<EdgeList>(&file.content)) {
    take_matrix(file, adjacency_of(context, *graph));
  } else if (const auto* tensor = std::get_if<SparseTensor>(&file.content)) {
    take_matrix(file, matrix_of(context, *tensor));
  }
  file.vertex_names.clear();
  auto& matrix = std::get<SparseMatrix>(file.content);
  std::int64_t one_way = 0;
  if (wanted == Structure::graph) {
    file.content = graph_of(matrix, is_directed, one_way);
  } else if (wanted == Structure::tensor) {
    file.content = tensor_of(std::move(matrix));
  }
  if (one_way == 0) return;
  file.warnings.push_back(
      fmt::format("{}: is not symmetric in {}; add --directed to keep the direction of its edges",
                  name, words::counted(one_way, "place")));
}

}  // namespace

void convert_structure(const Context& context, const std::string& name,
                       const StructureOptions& options, StructureFile& file) {
  if (!options.as || static_cast<std::size_t>(*options.as) == file.content.index()) return;
  naming_file(
      name, [&] { convert_through_matrix(context, name, file, *options.as, options.is_directed); });
}

StructureFile read_structure(const Context& context, const std::string& path,
                             const StructureOptions& options) {
  const Input input(context, path);
  StructureFile file = read_as_stored(context, input, options);
  convert_structure(context, input.name(), options, file);
  return file;
}

}  // namespace gapless
