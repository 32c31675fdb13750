// Features from file to file: matrices, graphs and tensors in; tables, images and a page out.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "gapless/advice.hpp"
#include "gapless/files.hpp"
#include "gapless/graph_features.hpp"
#include "gapless/matrix_features.hpp"
#include "gapless/tensor_features.hpp"

namespace gapless {

/// In the order of `StructureFile::content`.
enum class Structure { matrix, graph, tensor };

/// Settles what a .tns file leaves in doubt. Whatever is not given is found from the file.
struct TnsOptions {
  std::optional<int> order;         ///< The columns of indices; one more column holds values.
  std::optional<int> index_base;    ///< 0 or 1.
  std::optional<int> header_lines;  ///< Lines to pass over unread, besides comments and blank ones.
};

struct StructureOptions {
  std::optional<Structure> as;  ///< If absent, what the file holds.
  bool is_directed = false;     ///< Without it, a graph is directed only if its file says so.
  TnsOptions tns;
};

struct StructureFile {
  std::string format;  ///< Such as "Matrix Market".
  /// A matrix has its symmetry spelled out, and the magnitudes of complex values.
  std::variant<SparseMatrix, EdgeList, SparseTensor> content;
  std::vector<std::string> vertex_names;  ///< If empty, vertices are numbered from 1.
  std::int64_t summed_entries = 0;        ///< Those of a matrix that were added to an earlier one.
  std::vector<std::string> warnings;
};

/// Reads Matrix Market, an edge list, GML, GraphML or .tns, plain or gzipped.
StructureFile read_structure(const Context& context, const std::string& path,
                             const StructureOptions& options);

struct FeatureOptions {
  StructureOptions reading;
  /// Names of any kind of input; each file takes those of its own. It replaces the two lists below.
  std::vector<std::string> only;
  MatrixFeatureOptions matrix;
  GraphFeatureOptions graph;
  std::optional<AdviceOptions> advice;  ///< If present, each matrix gets advice on its format.
};

/// Those that are not wanted are empty.
struct FeaturePaths {
  std::vector<std::string> inputs;  ///< Files and folders.
  std::string pairs;                ///< Of vertices, to be scored in place of the edges.
  std::string table;                ///< Gets a line for each file.
  std::string vertices;
  std::string edges;
  std::string images;  ///< A folder.
  std::string report;
};

struct FileFeatures {
  std::string path;
  std::string error;  ///< Why it has no features. All that follows is then empty.
  std::string format;
  Structure structure = Structure::matrix;
  std::string shape;  ///< Such as "directed graph of 5 vertices".
  std::vector<Feature> scalars;
  std::vector<std::int64_t> mode_sizes;
  GraphFeatures graph;  ///< Its lists, unless the file is one of several.
  std::vector<std::string> vertex_names;
  std::int64_t summed_entries = 0;
  std::string device;
  std::optional<Advice> advice;

  [[nodiscard]] std::string vertex_name(std::int64_t vertex) const;
};

struct FeatureSummary {
  std::vector<FileFeatures> files;
  std::int64_t images = 0;  ///< Each is written in two formats.
  std::vector<std::string> warnings;
};

/// With `held`, that is described in place of the one input, which only lends its name.
FeatureSummary describe_files(const Context& context, const FeatureOptions& options,
                              const FeaturePaths& paths, Outputs& outputs,
                              std::optional<StructureFile> held = std::nullopt);

namespace words {
/// What `--as` calls it.
std::string_view name(Structure structure);
/// Such as "lower_bound".
std::string_view name(Exactness exactness);
/// Such as "estimate +/- 0.02" or "lower bound". Empty for what is exact.
std::string caveat(Exactness exactness, double error);
}  // namespace words

/// For the command's own use.
namespace detail {

/// Whether they are a folder or several files. A bad file is then no error of the whole.
bool names_several(const std::vector<std::string>& inputs);

/// The places of its `count` largest values, the largest first.
std::vector<std::int64_t> largest_of(const FeatureList& list, std::int64_t count);

}  // namespace detail

}  // namespace gapless
