// Data in memory that stands in for files, where the commands are called from Python.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "gapless/feature_files.hpp"
#include "gapless/fill_on_gpu.hpp"
#include "request.hpp"

namespace gapless::cli {

/// Each is named as a path would be, but in angle brackets.
struct Held {
  /// A command takes its inputs out, and puts its results in.
  std::map<std::string, Table> tables;
  std::optional<GpuTable> gpu_table;  ///< For `fill`, which then fills it in place.
  std::optional<StructureFile> structure;
  std::optional<Model> model;
};

bool is_held(const Request& request, const std::string& path);

TableFile open_table(const Request& request, const std::string& path);

/// Keeps `values` with the labels of `file` if `path` is held. If not, it leaves them be.
bool hold(const Request& request, const std::string& path, const TableFile& file, Matrix& values);

/// Holds the values, or else writes them as `TableFile::write_filled` does.
void put_filled(const Request& request, const TableFile& file, Matrix filled, Outputs& outputs);

/// Holds the model, or else saves it, if it is asked for.
void put_model(const Request& request, const Model& model, Outputs& outputs);

/// Holds the values, or else writes them as `write_part` does.
void put_part(const Request& request, const TableFile& file, Matrix part, const std::string& path,
              Outputs& outputs);

}  // namespace gapless::cli
