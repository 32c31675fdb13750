#pragma once

#include <optional>
#include <string>

#include "gapless/files.hpp"
#include "io/allowance.hpp"
#include "io/reading.hpp"

namespace gapless {

struct TableFile::Source {
  /// `opened` is the file at the path, if it has been read already.
  Source(const Context& context, const std::string& given_path, const ReadOptions& options,
         const Allowance& allowance, const std::optional<Input>& opened = {});
  Source(Table table, const std::string& name);

  /// `fills` have rows and columns as the file has them.
  void write_filled(const Context& context, const FileFills& fills, const std::string& output,
                    Outputs& outputs) const;
  void write_cells(const Context& context, const FileFills& fills, const std::string& output,
                   Outputs& outputs) const;

  std::string path;
  std::string encoding;  ///< As the options give it, which holds for a list of cells too.
  Reading reading;       ///< With rows and columns as the file has them.
  /// The table as callers see it, if time runs along the file's columns.
  std::optional<Table> turned;
};

/// Throws if writing to `output` would replace the file at `input`.
void protect_input(const std::string& input, const std::string& output);

}  // namespace gapless
