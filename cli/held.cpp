#include "held.hpp"

#include "gapless/separate_table.hpp"

namespace gapless::cli {

bool is_held(const Request& request, const std::string& path) {
  return request.held != nullptr && path.starts_with('<');
}

TableFile open_table(const Request& request, const std::string& path) {
  if (!is_held(request, path)) return {request.context, path, request.read};
  return {std::move(request.held->tables.at(path)), path};
}

bool hold(const Request& request, const std::string& path, const TableFile& file, Matrix& values) {
  if (!is_held(request, path)) return false;
  const Table& table = file.table();
  request.held->tables[path] = {std::move(values), table.row_labels, table.column_labels,
                                table.time};
  return true;
}

void put_filled(const Request& request, const TableFile& file, Matrix filled, Outputs& outputs) {
  const std::string& path = request.paths.output;
  if (path.empty() || hold(request, path, file, filled)) return;
  file.write_filled(request.context, filled, path, outputs);
}

void put_model(const Request& request, const Model& model, Outputs& outputs) {
  const std::string& path = request.paths.saved_model;
  if (is_held(request, path)) {
    request.held->model = model;
  } else if (!path.empty()) {
    save_model(model, path, outputs);
  }
}

void put_part(const Request& request, const TableFile& file, Matrix part, const std::string& path,
              Outputs& outputs) {
  if (path.empty() || hold(request, path, file, part)) return;
  write_part(request.context, file, part, path, outputs);
}

}  // namespace gapless::cli
