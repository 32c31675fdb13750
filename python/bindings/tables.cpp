// Tables are made here and filled through NumPy views, so that any layout or type costs one copy.
#include "bindings.hpp"
#include "gapless/feature_files.hpp"
#include "gapless/table.hpp"

namespace gapless::python {
namespace {

template <class T>
nb::object view_of(std::vector<T>& values, nb::handle owner) {
  return nb::ndarray<nb::numpy, T>(values.data(), {values.size()}, owner).cast();
}

template <class T>
Table dense_table(std::int64_t rows, std::int64_t columns) {
  return {DenseMatrix<T>{rows, columns, std::vector<T>(rows * columns)}};
}

Table sparse_table(std::int64_t rows, std::int64_t columns, std::size_t entries) {
  return {SparseMatrix{rows, columns, std::vector<std::int64_t>(rows + 1),
                       std::vector<std::int32_t>(entries), std::vector<double>(entries)}};
}

/// The values; and of a sparse table then the column indices and the row starts.
nb::list arrays_of(Table& table) {
  const nb::object owner = nb::find(table);
  nb::list arrays;
  std::visit([&](auto& cells) { arrays.append(view_of(cells.values, owner)); }, table.values);
  if (auto* sparse = std::get_if<SparseMatrix>(&table.values)) {
    arrays.append(view_of(sparse->column_indices, owner));
    arrays.append(view_of(sparse->row_starts, owner));
  }
  return arrays;
}

nb::tuple shape_of(const Table& table) {
  return std::visit([](const auto& cells) { return nb::make_tuple(cells.rows, cells.columns); },
                    table.values);
}

nb::object clock_times_of(Table& table) {
  if (!table.time || !table.time->is_clock) return nb::none();
  return view_of(table.time->times, nb::find(table));
}

void set_times(Table& table, const Array<const double>& times, bool is_clock) {
  table.time = TimeAxis{{times.data(), times.data() + times.size()}, is_clock};
}

constexpr const char* format = "in memory";

StructureFile matrix_structure(Table& table) {
  return {format, std::move(std::get<SparseMatrix>(table.values))};
}

StructureFile graph_structure(std::vector<std::string> names,
                              const Array<const std::int32_t, nb::shape<-1, 2>>& ends,
                              bool is_directed) {
  EdgeList graph{.vertices = std::ssize(names), .is_directed = is_directed};
  graph.edges.reserve(ends.shape(0));
  for (std::size_t edge = 0; edge < ends.shape(0); ++edge) {
    graph.edges.push_back({ends(edge, 0), ends(edge, 1)});
  }
  return {format, std::move(graph), std::move(names)};
}

StructureFile tensor_structure(std::vector<std::int64_t> sizes,
                               const std::vector<Array<const std::int64_t>>& indices,
                               const Array<const double>& values) {
  SparseTensor tensor{.sizes = std::move(sizes),
                      .values = {values.data(), values.data() + values.size()}};
  for (const auto& mode : indices)
    tensor.indices.emplace_back(mode.data(), mode.data() + mode.size());
  return {format, std::move(tensor)};
}

}  // namespace

void bind_tables(nb::module_& module) {
  const nb::call_guard<nb::gil_scoped_release> unlocked;
  nb::class_<Table>(module, "Table")
      .def_static("of_floats", dense_table<float>, unlocked)
      .def_static("of_doubles", dense_table<double>, unlocked)
      .def_static("sparse", sparse_table, unlocked)
      .def("arrays", arrays_of)
      .def("clock_times", clock_times_of)
      .def("set_times", set_times)
      .def_prop_ro("shape", shape_of)
      .def_prop_rw(
          "row_labels", [](const Table& table) { return texts_of(table.row_labels); },
          [](Table& table, std::vector<std::string> labels) {
            table.row_labels = std::move(labels);
          })
      .def_prop_rw(
          "column_labels", [](const Table& table) { return texts_of(table.column_labels); },
          [](Table& table, std::vector<std::string> labels) {
            table.column_labels = std::move(labels);
          });
  nb::class_<StructureFile>(module, "Structure")
      .def_static("matrix", matrix_structure)
      .def_static("graph", graph_structure, unlocked)
      .def_static("tensor", tensor_structure, unlocked);
}

}  // namespace gapless::python
